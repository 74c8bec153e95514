/* "say" gives a statement about its own line. "runs" gives how often the line's last call then runs
   in one call of its function. The file is compiled as C and as C++. */
void A(void), B(void), C(void);
int f(void), g(void);
void die(void) __attribute__((noreturn));
struct node { struct node *next; int key; };
#define EACH(p, list) for (struct node *p = list; p; p = p->next)
#define WHEN(c, then) do { if (c) then; } while (0)

void plain(int n)
{
    for (int i = 0; i < n; i++) // say loop 5000
        A(); // runs 5000
    B(); // runs 1
}

void other_exits(int n)
{
    while (f()) { // say loop 1e6
        A(); // runs 1000000
        if (g())
            break;
        if (f()) {
            if (g())
                return;
            continue;
        }
        if (n == 7)
            die();
    }
}

void overruled(void)
{
    for (int i = 0; i < 10; i++) // say loop 300
        A(); // runs 300
    for (int i = 0; i < 1000; i++) // say loop 0.5
        B(); // runs 0.5
    while (f()) // say loop 0
        C(); // runs 0
}

void at_bottom(void)
{
    do { // say loop 7
        A(); // runs 7
    } while (f());
    do {
        B(); // runs 12
    } while (f() && g()); // say loop 12
    do {
        C(); // runs 1
    } while (!f()); // say loop 1
}

void without_test(void)
{
    for (;;) { // say loop 40
        /* A comment, and a declaration. */
        int x;

        A(); // runs 40
        x = f();
        if (x)
            break;
    }
    while (1) { // say loop 1.01
        B(); // runs 1.01
        if (f()) {
            C();
            if (g())
                break;
        }
    }
}

void endless(void)
{
    for (;;) { // say loop 11000
        A(); // runs 11000
        if (f()) // say branch 0.001
            B(); // runs 11
    }
}

void nested(int n, int m)
{
    for (int i = 0; i < n; i++) // say loop 200
        for (int j = 0; j < m; j++) { // say loop 30
            A(); // runs 6000
            if (f())
                return;
        }
}

void one_head(void)
{
    for (;;) { // say loop 20
        while (f()) // say loop 5
            A(); // runs 100
        B(); // runs 20
        if (g())
            break;
    }
}

void long_header(int n, int *p)
{
    for (int i = 0; // say loop 64
         i < n && p[i];
         i++)
        A(); // runs 64
}

void by_macro(struct node *list)
{
    EACH(p, list) { // say loop 9
        A(); // runs 9
        WHEN(p->key == 3, B()); // say branch 1/3; runs 3
    }
}

void by_goto(void)
{
again: // say loop 6
    A(); // runs 6
    if (f())
        goto again;
}

void threaded(const char *code)
{
    static void *const steps[] = {&&step, &&stop};
    for (;;) { // say loop 900
        goto *steps[(int)*code++];
    step:
        A(); // runs 899
        goto *steps[(int)*code++];
    stop:
        return;
    }
}

void one_line(int n)
{
    for (int i = 0; i < n; i++) if (f()) A(); // say loop 80; say branch 25%; runs 20
}

void negated(int x)
{
    if (!x) // say branch 0.2
        A(); // runs 0.2
    else
        B(); // runs 0.8
    if (!(x > 4 && f())) // say branch 0.3
        A(); // runs 0.3
    if (!(f() || g())) // say branch 0.4
        B(); // runs 0.4
    if (f()) // say branch 0.1
        ;
    else
        C(); // runs 0.9
}

void compound(int x, int *p)
{
    if (f() && g()) // say branch 0.9
        A(); // runs 0.9
    if (f() || g() || x) // say branch 0.01
        B(); // runs 0.01
    if ((p && *p) || (x && f())) // say branch 0.6
        A(); // runs 0.6
    else
        B(); // runs 0.4
    if (p && // say branch 0.7
        *p > 1 &&
        p[1])
        A(); // runs 0.7
    if (p // say branch 0.35
        && *p > 1
        && p[1])
        B(); // runs 0.35
    if (p) // say branch 0.5
        if (*p) // say branch 0.25
            C(); // runs 0.125
}

#define FLUSH() { B(); if (f()) return; }
#define BOTH(p) ((p) && *(p))

void statements_within(int x, int *p, char c)
{
    if (BOTH(p) && c != ')' /* ) */ && // say branch 0.15
        BOTH(p + 1))
        C(); // runs 0.15
    if (x) if (f()) p++; // say branch 0.5; runs 0.5
    while (p[0] && // say branch 0.5
           p[1] &&
           p[2])
        A(); // runs 1
    if (x > 2) FLUSH(); // say branch 0.01; runs 0.01
}

void certain(int x)
{
    if (x && f()) // say branch always
        A(); // runs 1
    if (x > 3 ||
        g()) // say branch never
        B(); // runs 0
    if (__builtin_expect(f() && g(), 0)) // say branch 0.75
        C(); // runs 0.75
    if (f()) // say branch 0.5
        die(); // runs 0.5
}

int chosen(int x)
{
    int a = x ? f() : 0; // say branch 0.2; runs 0.2
    int b = a ? 3 : g(); // say branch 0.3; runs 0.7
    return a + b;
}

void loop_condition(void)
{
    while (!f()) // say branch 0.8
        A(); // runs 4
}
