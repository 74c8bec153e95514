struct node { struct node *next; int value; };
extern int counter, *cursor;
extern int c(void), five(int, int, int, int, int);
extern void take(int *), hook(int (*)(void));
extern char *text(void);

void clear(int *a) { for (int i = 0; i < 100; i++) a[i] = 0; }
int integers(int a, int b) { return (a + b) * (a - 7) / b % a; }
double reals(double a, double b) { return (a + b) * (a - b) / b; }
unsigned bits(unsigned a, unsigned b, unsigned char d) { return ((a & b) << 3) ^ d; }
void nest(void) { for (int i = 0; i < 3; i++) for (int j = 0; j < 7; j++) c(); }
int member(struct node *n) { take(&n->value); return n->next->value; }
void globals(void) { counter = 1; cursor = &counter; }

int calls(int (*f)(void))
{
    int x;
    take(&x);
    hook(c);
    return *text() + f() + five(2, 3, 4, 5, 6);
}

void choose(int x)
{
    switch (x) { case 1: c(); break; case 5: text(); break; case 9: take(0); break; }
}
