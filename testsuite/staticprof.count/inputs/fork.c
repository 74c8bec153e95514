/* What ran before a fork counts once, however the child ends. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
volatile int sink;
static int spawn(void) { return fork(); }   // runs 3
int main(int count, char **words) {
    if (count > 1) {                        // runs 3
        sink++;                             // runs 2
        return 0;
    }
    for (int i = 0; i < 3; i++) {
        sink++;                             // runs 3
        if (spawn() == 0) {
            sink++;                         // runs 3
            if (i == 0)
                exit(0);                    // runs 1
            if (i == 1)
                _exit(0);                   // runs 1
            execl("./absent", "", NULL);    // runs 1
            execl(*words, "", "again", NULL); // runs 1
            sink++;                         // runs 0
        }
        wait(NULL);                         // runs 3
    }
    if (vfork() == 0) {
        execl(*words, "", "again", NULL);   // runs 1
        _exit(1);                           // runs 0
    }
    wait(NULL);                             // runs 1
}
