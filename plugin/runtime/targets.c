/* Counts the targets of indirect calls. A pair of a site and a target is found in a hash table
 * without the lock; it is named when first seen, while both are surely loaded. */
#include "runtime/runtime.h"

#include <stdatomic.h>

#define SLOT_BITS 17
#define MOST_PAIRS (1 << (SLOT_BITS - 1))

typedef struct {
    const char *site;
    const void *target;
    uint64_t count;
    size_t line_end; /* in `lines`, where its line starts at the end of the previous pair's */
} Pair;

static Pair pairs[MOST_PAIRS];
static _Atomic(Pair *) slots[1 << SLOT_BITS];
static int pair_count, forgotten;
static atomic_bool full;
static Pair overflow;
static Text lines;

static inline size_t first_slot(const char *site, const void *target)
{
    uint64_t key = (uintptr_t)site + ((uint64_t)(uintptr_t)target << 20);
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);
}

static inline size_t next_slot(size_t slot)
{
    return (slot + 1) % (1 << SLOT_BITS);
}

/* The pair, or NULL with `slot` at the place for it. */
static inline Pair *look_up(const char *site, const void *target, size_t *slot)
{
    for (*slot = first_slot(site, target);; *slot = next_slot(*slot)) {
        Pair *pair = atomic_load_explicit(&slots[*slot], memory_order_acquire);
        if (!pair || (pair->site == site && pair->target == target))
            return pair;
    }
}

__attribute__((noinline, cold)) static Pair *add_pair(const char *site, const void *target)
{
    if (full)
        return &overflow;
    Held held = staticprof_lock();
    size_t slot;
    Pair *pair = look_up(site, target, &slot);
    if (!pair && pair_count < MOST_PAIRS) {
        staticprof_put(&lines, site);
        staticprof_put(&lines, ",\"callee\":");
        staticprof_put(&lines, staticprof_callee_name(target));
        pair = &pairs[pair_count++];
        *pair = (Pair){site, target, 0, lines.size};
        atomic_store_explicit(&slots[slot], pair, memory_order_release);
    }
    full = !pair;
    staticprof_unlock(&held);
    return pair ? pair : &overflow;
}

static inline Pair *find_pair(const char *site, const void *target)
{
    size_t slot;
    Pair *pair = look_up(site, target, &slot);
    return pair ? pair : add_pair(site, target);
}

void __staticprof_call(const char *site, const void *target)
{
    find_pair(site, target)->count++;
}

void __staticprof_call_atomic(const char *site, const void *target)
{
    __atomic_fetch_add(&find_pair(site, target)->count, 1, __ATOMIC_RELAXED);
}

void staticprof_put_targets(Text *text)
{
    text->failed |= lines.failed;
    for (int i = 0; i < pair_count; i++) {
        uint64_t count = __atomic_load_n(&pairs[i].count, __ATOMIC_RELAXED);
        size_t start = i ? pairs[i - 1].line_end : 0;
        if (count) {
            staticprof_put_bytes(text, lines.at + start, pairs[i].line_end - start);
            staticprof_put(text, ",\"count\":");
            staticprof_put_number(text, count);
            staticprof_end_line(text, "}");
        }
    }
}

uint64_t staticprof_dropped_targets(void)
{
    return __atomic_load_n(&overflow.count, __ATOMIC_RELAXED);
}

void staticprof_reset_targets(void)
{
    overflow.count = 0;
    for (int i = 0; i < pair_count; i++)
        pairs[i].count = 0;
}

/* Once a library is unloaded, its addresses may come to mean other functions. The pairs keep their
 * counts, but are found no more. */
void staticprof_forget_addresses(void)
{
    for (; forgotten < pair_count; forgotten++) {
        Pair *pair = &pairs[forgotten];
        size_t slot = first_slot(pair->site, pair->target);
        while (slots[slot] != pair)
            slot = next_slot(slot);
        slots[slot] = NULL;
    }
}
