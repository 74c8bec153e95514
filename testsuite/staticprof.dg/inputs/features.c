/* The ten counts, by the rules of docs/features.md. */
extern void A(void), use(int *);
extern int global;
struct Pair { int first, second; };

void nothing(void) {}
/* { dg-final { features nothing instructions 1 uncond_branch 1 } } */

double reals(double a, double b, double c) { return (a + b) * (a - c) / b; }
int integers(int a, int b, int c) { return (a + b) * (a - c) / b % c; }
char *pointers(char *p, long n) { return p + n; }
char *backwards(char *p) { return p - 1; }
double lessen(double a) { return a - 1; }
int bits(int a, int b) { return (a << b) ^ ~b; }
/* { dg-final { features reals add 1 sub 1 mult 1 div 1 } } */
/* { dg-final { features integers add 1 sub 1 mult 1 div 2 } } */
/* { dg-final { features pointers add 1 } } */
/* { dg-final { features backwards sub 1 } } */
/* { dg-final { features lessen sub 1 } } */
/* { dg-final { features bits } } */

void increment(void) { global++; }
void member(struct Pair *p) { p->first = p->second; }
int *address(struct Pair *p) { return &p->second; }
int escapes(void) { int x = 1; use(&x); return x; }
/* { dg-final { features increment load 1 add 1 store 1 instructions 4 } } */
/* { dg-final { features member load 1 store 1 instructions 3 } } */
/* { dg-final { features address } } */
/* The end of x's life is no store: { dg-final { features escapes load 1 store 1 } } */

_Bool stored(int a, int b) { return a < b; }
void tested(int a, int b) { if (a < b) A(); }
void chosen(int a) { switch (a) { case 1: A(); case 2: A(); case 3: A(); } }
void jumped(int a) { static void *t[] = {&&x, &&y}; goto *t[a]; x: A(); y:; }
/* { dg-final { features stored compare 1 } } */
/* The test counts 2, the call and its jump 2, and the return 1:
   { dg-final { features tested compare 1 cond_branch 1 uncond_branch 2 instructions 5 } } */
/* { dg-final { features chosen compare 1 cond_branch 1 } } */
/* { dg-final { features jumped load 1 cond_branch 1 } } */

void hinted(long a) { if (__builtin_expect(a, 0)) A(); }
/* { dg-final { features hinted compare 1 cond_branch 1 instructions 5 } } */
