/* OpenMP only says how many. Its own threads would spin between loops, at a cost in CPU time, and
 * it ends the process if it cannot start one. */
#include "cli/threads.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>

#define MOST_THREADS 16
#define LEAST_PASSES 8 /* that are worth a thread */

typedef struct {
    Pass *pass;
    void *context;
    int count;
    atomic_int next;
} Job;

typedef struct {
    Job *job;
    Arena arena;
    pthread_t thread;
} Worker;

static void work(Arena *arena, Job *job)
{
    for (int i; (i = atomic_fetch_add(&job->next, 1)) < job->count;)
        job->pass(arena, job->context, i);
}

static void *start(void *argument)
{
    Worker *worker = argument;
    Arena arena = {0}; /* on this stack, so that no cache line is shared */
    work(&arena, worker->job);
    worker->arena = arena;
    return NULL;
}

void threaded_for(Arena *arena, int count, Pass *pass, void *context)
{
    Job job = {pass, context, count, 0};
    Worker workers[MOST_THREADS];
    int threads = 1;
    for (; threads < MOST_THREADS && threads < count / LEAST_PASSES &&
           threads < omp_get_max_threads();
         threads++) {
        workers[threads].job = &job;
        if (pthread_create(&workers[threads].thread, NULL, start, &workers[threads]) != 0)
            break;
    }
    work(arena, &job);
    while (--threads > 0) {
        pthread_join(workers[threads].thread, NULL);
        arena_adopt(arena, &workers[threads].arena);
    }
}
