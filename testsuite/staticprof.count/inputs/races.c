/* Threads meet in indirect calls, recursion, and a function with more paths than slots. */
#include <pthread.h>
static _Thread_local volatile int sink;
#define BIT(n) if (x >> (n) & 1) sink++;
#define FOUR(n) BIT(n) BIT(n + 1) BIT(n + 2) BIT(n + 3)
static void bits(int x) { FOUR(0) FOUR(4) FOUR(8) FOUR(12) }
static void (*volatile pointer)(int) = bits;
static void descend(int depth, int x) {
    if (depth)
        descend(depth - 1, x);
    else
        pointer(x);
    sink++;
}
static void *work(void *leaves) {
    for (int i = 0; i < 10000; i++)
        descend(i % 3, i);
    if (leaves)
        pthread_exit(0);
    return 0;
}
int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], 0, work, i ? 0 : threads);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], 0);
}
