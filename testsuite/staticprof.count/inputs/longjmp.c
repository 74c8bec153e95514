#include <setjmp.h>
#include <signal.h>
static jmp_buf here;
static sigjmp_buf there;
volatile int sink;
static void leaf(int i) {
    if (i % 3 == 0)                         // runs 10
        longjmp(here, 1);                   // runs 4
    sink++;                                 // runs 6
}
static void middle(int i) {
    leaf(i);                                // runs 10
    sink++;                                 // runs 6
}
static int protect(int i) {                 // runs 10
    if (setjmp(here))
        return sink++, 1;                   // runs 4
    middle(i);                              // runs 10
    sink++;                                 // runs 6
    return 0;
}
static void handle(int signal) { siglongjmp(there, signal); } // runs 1
int main(void) {
    for (int i = 0; i < 10; i++)
        protect(i);                         // runs 10
    signal(SIGUSR1, handle);
    if (!sigsetjmp(there, 1)) {
        raise(SIGUSR1);                     // runs 1
        sink++;                             // runs 0
    }
    sink++;                                 // runs 1
}
