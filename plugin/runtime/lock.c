#include "runtime/runtime.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>

static atomic_flag locked = ATOMIC_FLAG_INIT;

Held staticprof_lock(void)
{
    Held held = {.error_number = errno};
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &held.signals);
    while (atomic_flag_test_and_set_explicit(&locked, memory_order_acquire))
        sched_yield();
    return held;
}

void staticprof_unlock(const Held *held)
{
    Held restored = *held;
    atomic_flag_clear_explicit(&locked, memory_order_release);
    sigprocmask(SIG_SETMASK, &restored.signals, NULL);
    errno = restored.error_number;
}
