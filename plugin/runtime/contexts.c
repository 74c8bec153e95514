/* The calling context tree (Ammons, Ball and Larus 1997). A call of a function that is already
 * among the callers is folded onto that ancestor, and the depth that it reaches is noted. */
#include "runtime/traces.h"

/* The key is the parent and the function's name. A root's is its thread. */
struct Context {
    Record record;
    ContextHead head;
    Context *target; /* itself, or the ancestor that it stands for; NULL until it is ready */
    Context *parent;
    Name *name; /* NULL for a root */
    Context *next_of_name;
    size_t folds, most_folds; /* how many calls folded onto it are, and have been, in progress */
    uint64_t *depths;
    uint64_t line;
    Charge charge;
};

typedef struct {
    Record record;
    uint64_t buckets[BUCKETS];
} Depths;

/* A call that finds no room has its caller forgotten: it goes under a second root, where each
 * function needs only one context, so that its calls still add up. */
static Table contexts = {.name = "contexts", .record_size = sizeof(Context)};
static Table orphans = {.name = "calls", .record_size = sizeof(Context)};
static Table depths = {.name = "depths", .record_size = sizeof(Depths)};

#define MOST_ORPHANS (1 << 16)
#define MOST_DEPTHS (1 << 15)

void staticprof_start_contexts(size_t capacity)
{
    staticprof_open_table(&contexts, capacity);
    staticprof_open_table(&orphans, MOST_ORPHANS);
    staticprof_open_table(&depths, MOST_DEPTHS);
}

static Context *context_of(ContextHead *head)
{
    return head == &staticprof_nowhere ? NULL : (Context *)((char *)head - offsetof(Context, head));
}

__attribute__((noinline)) static void prepare(Context *context, Context *parent, Name *name)
{
    Context *target = parent;
    while (target && target->name != name)
        target = target->parent;
    context->parent = parent;
    context->name = name;
    for (int i = 0; i < RECENT_CALLEES; i++)
        context->head.recent[i] = &staticprof_nowhere;
    if (name)
        context->next_of_name = __atomic_exchange_n(&name->contexts, context, __ATOMIC_ACQ_REL);
    /* Its last page must not fault on the program's account. */
    context->charge.sums[MOST_EVENTS - 1] = 0;
    __atomic_store_n(&context->target, target ? target : context, __ATOMIC_RELEASE);
}

static inline Context *find(Table *table, const void *owner, Context *parent, Name *name)
{
    Context *context = table_find(table, (Key){owner, {(uintptr_t)name}});
    if (context && !context->target)
        prepare(context, parent, name);
    return context;
}

/* Instrumented code only lowers the thread's count of folds; they are undone here, later. */
static void fold(Thread *thread, Context *context)
{
    size_t count = __staticprof_thread.folds;
    for (size_t i = thread->fold_count; i > count; i--)
        thread->folds[i - 1].context->folds--;
    count = count < thread->fold_count ? count : thread->fold_count;
    if (count < MOST_DEPTH) {
        thread->folds[count++].context = context;
        context->folds++;
    } else {
        ADD(depths.dropped, 1);
    }
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    thread->fold_count = __staticprof_thread.folds = count;

    if (!context->depths) {
        Depths *record = table_find(&depths, (Key){.owner = context});
        if (!record) {
            ADD(depths.dropped, 1);
            return;
        }
        context->depths = record->buckets;
    }
    context->depths[bucket_of(context->folds + 1)]++;
    if (context->folds > context->most_folds)
        context->most_folds = context->folds;
}

static inline ContextHead *enter(Thread *thread, Traced *function, size_t place)
{
    Name *name = name_of(function);
    Context *parent = context_of(__staticprof_thread.context), *link = NULL;
    if (thread && name) {
        if (!parent && !(parent = thread->root))
            parent = thread->root = find(&orphans, thread, NULL, NULL);
        link = parent ? find(&contexts, parent, parent, name) : NULL;
        if (!link && (link = find(&orphans, thread, NULL, name)))
            ADD(contexts.dropped, 1);
    }
    if (!link) {
        ADD(orphans.dropped, 1);
        return &staticprof_nowhere;
    }
    if (link->target != link) {
        fold(thread, link->target);
    } else if (link->parent && !staticprof_event_count) {
        link->head.function = function;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        parent->head.recent[place] = &link->head;
    }
    return &link->target->head;
}

ContextHead *__staticprof_enter(Traced *function, size_t place)
{
    Thread *thread = own_thread();
    bool paused = staticprof_event_count && thread && staticprof_pause_events(thread);
    ContextHead *head = enter(thread, function, place);
    if (paused) {
        __staticprof_thread.context = head;
        staticprof_resume_events(thread);
    }
    return head;
}

void __staticprof_leave(ContextHead *caller)
{
    Thread *thread = own_thread();
    bool paused = thread && staticprof_pause_events(thread);
    __staticprof_thread.context = caller;
    if (paused)
        staticprof_resume_events(thread);
}

Charge *staticprof_context_charge(void)
{
    Context *context = context_of(__staticprof_thread.context);
    return context ? &context->charge : NULL;
}

/* A context with no parent in the file was called from outside, or is an orphan. */
static void put_context(Text *text, Context *context)
{
    uint64_t function = staticprof_introduce(text, context->name);
    staticprof_put_field(text, "{\"context\":", function);
    if (!context->parent)
        staticprof_put(text, ",\"orphan\":true");
    else if (context->parent->name)
        staticprof_put_field(text, ",\"parent\":", context->parent->line);
    staticprof_put_field(text, ",\"count\":", READ(context->head.count));
    if (context->depths) {
        staticprof_put_field(text, ",\"deepest\":", context->most_folds + 1);
        staticprof_put(text, ",\"depths\":");
        staticprof_put_histogram(text, context->depths);
    }
    staticprof_put_charge(text, &context->charge);
    staticprof_end_line(text, "}");
    context->line = text->lines;
}

/* Parents are made before their children, but a running thread may have made one since. */
static void put_table(Text *text, const Table *table)
{
    for (Context *context = NULL; (context = staticprof_next_record(table, context));)
        if (__atomic_load_n(&context->target, __ATOMIC_ACQUIRE) == context && context->name &&
            (!context->parent || !context->parent->name || context->parent->line))
            put_context(text, context);
    staticprof_put_dropped(text, table);
}

static void visit(void (*action)(Context *))
{
    const Table *tables[] = {&orphans, &contexts};
    for (int i = 0; i < 2; i++)
        for (Context *context = NULL; (context = staticprof_next_record(tables[i], context));)
            action(context);
}

static void forget_line(Context *context)
{
    context->line = 0;
}

void staticprof_put_contexts(Text *text)
{
    visit(forget_line);
    put_table(text, &orphans);
    put_table(text, &contexts);
    staticprof_put_dropped(text, &depths);
}

static void reset(Context *context)
{
    context->head.count = context->most_folds = 0;
    context->charge = (Charge){0};
    for (int i = 0; context->depths && i < BUCKETS; i++)
        context->depths[i] = 0;
    context->depths = NULL;
}

void staticprof_reset_contexts(void)
{
    visit(reset);
    contexts.dropped = orphans.dropped = depths.dropped = 0;
}

/* Another library may come to have a function at the same address. */
void staticprof_retire_contexts(const Name *name)
{
    for (Context *context = READ(name->contexts); context; context = context->next_of_name)
        context->head.function = NULL;
}
