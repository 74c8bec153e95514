#include <pthread.h>
static _Thread_local volatile int sink;
static void even(void) { sink++; }          // runs 400000
static void odd(void) { sink--; }           // runs 400000
static void (*volatile table[])(void) = {even, odd};
static void *work(void *leaves) {           // runs 4
    for (int i = 0; i < 200000; i++)        // runs 800004
        table[i & 1]();                     // runs 800000
    if (leaves)
        pthread_exit(0);                    // runs 1
    sink++;                                 // runs 3
    return 0;
}
int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], 0, work, i ? 0 : threads);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], 0);
}
