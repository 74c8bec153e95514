/* Right answer, by the counting rules in docs/features.md: sub1 and usub1 have one sub and no add; index_ one mult, one add and one load; copy one load and one store; byvalue one load; twice one mult (GCC rewrites x + x); logic has one cond_branch at -O2 and two at -O0. */
struct S { int v[8]; };
extern void take(struct S), use(int *);
int sub1(int x) { return x - 1; }
unsigned usub1(unsigned x) { return x - 1; }
int index_(int *p, int i) { return p[i]; }
void copy(struct S *a, struct S *b) { *a = *b; }
void byvalue(struct S *a) { take(*a); }
unsigned div8(unsigned x) { return x / 8; }
int pick(int a, int b) { return a < b ? a : b; }
long pdiff(int *a, int *b) { return a - b; }
int twice(int x) { return x + x; }
int escaped(void) { int x = 1; use(&x); return x; }
int deref(void) { int x = 1; int *p = &x; return *p; }
int logic(int a, int b) { if (a > 1 && b > 2) return 1; return 0; }
