#include "runtime/traces.h"

#include <pthread.h>

#define FOUR(item) item, item, item, item
_Static_assert(RECENT_CALLEES == 16, "every recent callee needs a value");

Frame staticprof_spare_frames[3] = {[2].call = 1};
ContextHead staticprof_nowhere = {.recent = {FOUR(FOUR(&staticprof_nowhere))}};

/* A new thread's first probe finds no free frame and no callee, and so calls the runtime. */
// clang-format off
#define NO_POSITION {.top = &staticprof_spare_frames[2], .context = &staticprof_nowhere}
// clang-format on
_Thread_local Position __staticprof_thread = NO_POSITION;
_Thread_local Thread *staticprof_own;
Thread *staticprof_threads;

static pthread_key_t ending;
static bool has_key;

static void give_up(Thread *thread)
{
    staticprof_close_events(thread);
    __atomic_store_n(&thread->taken, false, __ATOMIC_RELEASE);
}

static void end_thread(void *thread)
{
    __staticprof_thread = (Position)NO_POSITION;
    staticprof_own = NULL;
    give_up(thread);
}

void staticprof_start_threads(void)
{
    has_key = pthread_key_create(&ending, end_thread) == 0;
}

/* A thread may outlive the library that holds this copy of the runtime. */
__attribute__((destructor)) static void stop_threads(void)
{
    if (has_key)
        pthread_key_delete(ending);
    has_key = false;
}

static Thread *take_thread(void)
{
    Thread *thread = __atomic_load_n(&staticprof_threads, __ATOMIC_ACQUIRE);
    while (thread && __atomic_exchange_n(&thread->taken, true, __ATOMIC_ACQUIRE))
        thread = thread->next;
    if (thread || !(thread = staticprof_reserve(sizeof(Thread))))
        return thread;
    thread->taken = true;
    thread->frames[MOST_DEPTH + 1].call = 1;
    thread->next = READ(staticprof_threads);
    while (!__atomic_compare_exchange_n(&staticprof_threads, &thread->next, thread, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
    return thread;
}

Thread *staticprof_adopt_thread(void)
{
    Thread *thread = staticprof_own = take_thread();
    if (thread) {
        __staticprof_thread.top = &thread->frames[1];
        if (has_key)
            pthread_setspecific(ending, thread);
    }
    return thread;
}

void staticprof_keep_only_own_thread(void)
{
    for (Thread *thread = staticprof_threads; thread; thread = thread->next) {
        if (thread == staticprof_own)
            staticprof_close_events(thread);
        else
            give_up(thread);
    }
}
