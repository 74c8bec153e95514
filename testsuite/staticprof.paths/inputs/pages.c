/* Each byte that is written lies on a page that nothing has touched. */
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
static volatile char *next;
static long page;
void touch(int pages) {
    while (pages--)
        *(next += page) = 1;
}
void few(void) { touch(100); }
void many(void) { touch(700); }
void choose(int i) {
    if (i % 4 == 0) {
        *(next += page) = 1;
        touch(0);
        *(next += page) = 1;
    }
}
void *thread(void *none) { touch(300); return none; }
int main(void) {
    page = sysconf(_SC_PAGESIZE);
    next = mmap(0, 2000 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)next, 2000 * page, MADV_NOHUGEPAGE);
    few();
    many();
    for (int i = 0; i < 400; i++)
        choose(i);
    pthread_t other;
    pthread_create(&other, 0, thread, 0);
    pthread_join(other, 0);
}
