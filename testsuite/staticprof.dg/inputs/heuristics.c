/* Each heuristic votes where Ball and Larus (1993) say that it does, and abstains elsewhere. */
extern void A(void), B(void);
extern int more(void), global;

void tested_last(void) { do A(); while (more()); }
void tested_first(int n) { for (int i = 0; i < n; i++) A(); }
void no_loop(int a, int b) { if (a < b) A(); }
/* { dg-final { vote tested_last loop-branch true } } */
/* { dg-final { vote tested_first loop-branch true } } */
/* { dg-final { vote no_loop loop-branch none } } */
/* Nothing else is consulted: { dg-final { vote tested_first call none } } */
/* { dg-final { chance tested_first 0.8800 } } */

void leaves(int n, int a, int b) { for (int i = 0; i < n; i++) { if (a < b) break; A(); } }
void stays(int n, int a, int b) { for (int i = 0; i < n; i++) { if (a < b) A(); B(); } }
/* { dg-final { vote leaves loop-exit false "*a < b*" } } */
/* { dg-final { vote stays loop-exit none "*a < b*" } } */

void one_loop(int a, int b) { if (a < b) while (more()) A(); B(); }
void two_loops(int a, int b) { if (a < b) while (more()) A(); else while (more()) B(); }
void loop_follows(int a, int b) { if (a < b) A(); B(); while (more()) B(); }
/* { dg-final { vote one_loop loop-header true "*a < b*" } } */
/* { dg-final { vote two_loops loop-header none "*a < b*" } } */
/* { dg-final { vote loop_follows loop-header none "*a < b*" } } */

void null(int *p) { if (p == 0) A(); else B(); }
void differ(int *p, int *q) { if (p != q) A(); else B(); }
void ordered(int *p, int *q) { if (p < q) A(); else B(); }
/* { dg-final { vote null pointer false } } */
/* { dg-final { vote differ pointer true } } */
/* { dg-final { vote ordered pointer none } } */
/* { dg-final { chance differ 0.6000 } } */

void negative(int a) { if (a < 0) A(); else B(); }
void not_positive(int a) { if (a <= 0) A(); else B(); }
void positive(int a) { if (a > 0) A(); else B(); }
void particular(int a) { if (a == 7) A(); else B(); }
void bounded(int a) { if (a < 7) A(); else B(); }
void variables(int a, int b) { if (a == b) A(); else B(); }
void real(double a) { if (a < 0) A(); else B(); }
/* { dg-final { vote negative opcode false } } */
/* { dg-final { vote not_positive opcode false } } */
/* { dg-final { vote positive opcode true } } */
/* { dg-final { vote particular opcode false } } */
/* { dg-final { vote bounded opcode none } } */
/* { dg-final { vote variables opcode none } } */
/* { dg-final { vote real opcode none } } */
/* { dg-final { vote null opcode none } } */

void used(int *p) { if (p) global = *p; B(); }
void used_by_both(int a, int b) { if (a < b) global = a; else global = b; }
void used_after(int a, int b) { if (a < b) A(); global = a; }
/* { dg-final { vote used guard true } } */
/* { dg-final { vote used_by_both guard none } } */
/* { dg-final { vote used_after guard none } } */

void call_after(int a, int b) { if (a < b) global = 1; A(); }
/* { dg-final { vote used_after call false } } */
/* { dg-final { vote variables call none } } */
/* { dg-final { vote call_after call none } } */

/* { dg-final { vote call_after store false } } */
/* { dg-final { vote used_by_both store none } } */
/* { dg-final { vote used_after store none } } */

int early(int a, int b) { if (a < b) return 1; if (more()) A(); B(); return 0; }
int either(int a, int b) { if (a < b) return 1; return 2; }
/* { dg-final { vote early return false "*a < b*" } } */
/* { dg-final { vote either return none } } */
/* { dg-final { vote stays return none "*a < b*" } } */

/* Pointer, guard and return are for, and store against:
   .60 * .62 * .72 * .45 / (.60 * .62 * .72 * .45 + .40 * .38 * .28 * .55) = .120528 / .143936
   { dg-final { chance used 0.8374 } } */
