#include "mark.h"
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP(name, type, bound, ...) MARK(name) void name(type n) { \
    PRAGMA(omp parallel for __VA_ARGS__) for (type i = 0; i < bound; i++) mark_##name(); }
LOOP(plain, int, n)
LOOP(chunked, int, n, schedule(static, 64))
LOOP(dynamic, int, n, schedule(dynamic, 8))
LOOP(guided, long, 5000, schedule(guided))
LOOP(runtime, int, n, schedule(runtime))
LOOP(wide, unsigned long, n, schedule(dynamic))
MARK(collapsed) MARK(inner) MARK(region) MARK(single) MARK(task) MARK(master)
void collapsed(int n, int m)
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) mark_collapsed();
}
void triangle(int n)
{
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) mark_inner();
}
void region(int n)
{
#pragma omp parallel
    for (int t = 0; t < 10; t++) {
#pragma omp for schedule(dynamic, 4)
        for (int i = 0; i < n; i += 2) mark_region();
#pragma omp single
        mark_single();
#pragma omp master
        mark_master();
    }
}
void tasks(int n)
{
#pragma omp taskloop
    for (int i = 10; i < n; i++) mark_task();
}
int main(void)
{
    plain(1000); chunked(6400); dynamic(3000); guided(0); runtime(700); wide(900);
    collapsed(30, 40); triangle(100); region(500); tasks(800);
}
