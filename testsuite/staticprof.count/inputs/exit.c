/* The program ends inside a loop, four calls deep. */
#include <stdlib.h>
volatile int sink;
static void descend(int depth, int last) {  // runs 12
    if (depth > 0)                          // runs 12
        descend(depth - 1, last);           // runs 9
    else if (last)                          // runs 3
        exit(0);                            // runs 1
    sink++;                                 // runs 8
}
static void farewell(void) { sink++; }      // runs 1
__attribute__((constructor)) static void before(void) { sink++; } // runs 1
__attribute__((destructor)) static void after(void) { sink++; }   // runs 1
int main(void) {
    atexit(farewell);
    for (int i = 0; i < 10; i++) {          // runs 3
        descend(3, i == 2);                 // runs 3
        sink++;                             // runs 2
    }
    return 1;                               // runs 0
}
