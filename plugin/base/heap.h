/* A priority queue of indices: the least key first, and the least index among equals. */
#pragma once

#include "base/vector.h"

typedef struct {
    double key;
    int index;
} Ranked;

typedef VECTOR(Ranked) Heap;

void heap_push(Arena *arena, Heap *heap, Ranked item);
Ranked heap_pop(Heap *heap);

/* The indices of `values`, greatest value first, and the least index among equals. */
int *rank_descending(Arena *arena, const double *values, int count);
