#include <setjmp.h>
static jmp_buf catcher;
volatile int sink;
void tree(int n) { if (n > 1) tree(n - 1), tree(n - 1); }
void pong(int n);
void ping(int n) { if (n) pong(n - 1); }
void pong(int n) { if (n) ping(n - 1); }
void dive(int n) { if (n == 1) longjmp(catcher, 1); dive(n - 1); sink++; }
int main(void) {
    tree(4);
    ping(5);
    for (volatile int i = 0; i < 5; i++)
        if (!setjmp(catcher))
            dive(3);
}
