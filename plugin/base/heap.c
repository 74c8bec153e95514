#include "base/heap.h"

#include <assert.h>
#include <stdbool.h>

static bool precedes(Ranked a, Ranked b)
{
    return a.key < b.key || (a.key == b.key && a.index < b.index);
}

void heap_push(Arena *arena, Heap *heap, Ranked item)
{
    PUSH(arena, *heap, item);
    int hole = heap->count - 1;
    for (; hole > 0 && precedes(item, heap->at[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap->at[hole] = heap->at[(hole - 1) / 2];
    heap->at[hole] = item;
}

Ranked heap_pop(Heap *heap)
{
    assert(heap->count > 0);
    Ranked first = heap->at[0], last = heap->at[--heap->count];
    int hole = 0;
    for (int child = 1; child < heap->count; child = 2 * hole + 1) {
        if (child + 1 < heap->count && precedes(heap->at[child + 1], heap->at[child]))
            child++;
        if (!precedes(heap->at[child], last))
            break;
        heap->at[hole] = heap->at[child];
        hole = child;
    }
    heap->at[hole] = last;
    return first;
}

int *rank_descending(Arena *arena, const double *values, int count)
{
    Heap heap = {NEW(arena, Ranked, count), 0, count};
    for (int i = 0; i < count; i++)
        heap_push(arena, &heap, (Ranked){-values[i], i});
    int *order = NEW(arena, int, count);
    for (int i = 0; i < count; i++)
        order[i] = heap_pop(&heap).index;
    return order;
}
