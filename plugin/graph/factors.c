/* An LU factorisation in post-order. When a node is eliminated, those of its successors that are
 * left are the heads of the loops around it, so there are few. */
#include "graph/factors.h"

#include "base/vector.h"
#include "graph/flow.h"

#include <stdint.h>
#include <stdlib.h>

#define WORK_PER_EDGE 100
#define LEAST_WORK 100000
#define LEAST_PIVOT 1e-12

/* Nodes are numbered by the step that eliminates them. A node's row holds the earlier nodes that it
 * reaches through yet earlier ones, and from `later` on the nodes that are left. */
struct Factors {
    Graph graph;
    int *node, *step;
    int *first, *later; /* by step */
    Ints columns;
    double *entries; /* beside the columns */
    double *inverse; /* by step: of its pivot */
    double *row;     /* zeros, between calls */
};

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* Returns the work that the row takes. */
static int64_t plan_row(Arena *arena, Factors *factors, int i, int *seen_by)
{
    Ints *columns = &factors->columns;
    int first = columns->count;
    int64_t work = 0;
    seen_by[i] = i;
    FOR_OUT (e, &factors->graph, factors->node[i]) {
        int to = factors->step[factors->graph.edges[e].to];
        if (seen_by[to] != i)
            PUSH(arena, *columns, to);
        seen_by[to] = i;
    }
    for (int k = first; k < columns->count; k++) {
        int through = columns->at[k];
        if (through > i)
            continue;
        for (int j = factors->later[through]; j < factors->first[through + 1]; j++, work++) {
            int to = columns->at[j];
            if (seen_by[to] != i)
                PUSH(arena, *columns, to);
            seen_by[to] = i;
        }
    }
    if (columns->count > first + 1)
        qsort(&columns->at[first], columns->count - first, sizeof(int), ascending);
    factors->first[i + 1] = columns->count;
    factors->later[i] = first;
    while (factors->later[i] < columns->count && columns->at[factors->later[i]] < i)
        factors->later[i]++;
    return work;
}

Factors *factors_plan(Arena *arena, const Graph *graph, const Components *components)
{
    int n = graph->node_count;
    Factors *factors = NEW(arena, Factors, 1);
    *factors = (Factors){.graph = *graph,
                         .node = NEW(arena, int, n),
                         .step = NEW(arena, int, n),
                         .first = NEW(arena, int, n + 1),
                         .later = NEW(arena, int, n),
                         .inverse = NEW(arena, double, n),
                         .row = NEW(arena, double, n)};
    for (int i = 0; i < n; i++) {
        factors->node[i] = components->nodes[n - 1 - i];
        factors->step[factors->node[i]] = i;
    }
    Arena scratch = {0};
    int *seen_by = arena_ints(&scratch, n, -1);
    int64_t work_left = LEAST_WORK + (int64_t)WORK_PER_EDGE * graph->edge_count;
    for (int i = 0; i < n && work_left >= 0; i++)
        work_left -= plan_row(&scratch, factors, i, seen_by);
    int kept = work_left >= 0 ? factors->columns.count : 0;
    factors->columns.at = COPY(arena, factors->columns.at, kept);
    factors->entries = NEW(arena, double, kept);
    arena_free(&scratch);
    return work_left >= 0 ? factors : NULL;
}

void factors_update(Factors *factors, const double *weight)
{
    const int *columns = factors->columns.at;
    double *row = factors->row, *entries = factors->entries;
    for (int i = 0; i < factors->graph.node_count; i++) {
        FOR_OUT (e, &factors->graph, factors->node[i])
            row[factors->step[factors->graph.edges[e].to]] += weight[e];
        for (int k = factors->first[i]; k < factors->later[i]; k++) {
            int through = columns[k];
            entries[k] = row[through];
            row[through] = 0;
            for (int j = factors->later[through]; j < factors->first[through + 1]; j++)
                row[columns[j]] += entries[k] * entries[j];
        }
        factors->inverse[i] = 1 / (1 - row[i] > LEAST_PIVOT ? 1 - row[i] : LEAST_PIVOT);
        row[i] = 0;
        for (int k = factors->later[i]; k < factors->first[i + 1]; k++) {
            entries[k] = row[columns[k]] * factors->inverse[i];
            row[columns[k]] = 0;
        }
    }
}

static double saturate(double value)
{
    return value < FLOW_MAX ? value : FLOW_MAX;
}

void factors_forward(const Factors *factors, double *values)
{
    const int *columns = factors->columns.at, *node = factors->node;
    int n = factors->graph.node_count;
    for (int i = 0; i < n; i++)
        for (int k = factors->later[i]; k < factors->first[i + 1]; k++)
            values[node[columns[k]]] += factors->entries[k] * values[node[i]];
    for (int i = n - 1; i >= 0; i--) {
        double flow = values[node[i]] = saturate(values[node[i]] * factors->inverse[i]);
        for (int k = factors->first[i]; k < factors->later[i]; k++)
            values[node[columns[k]]] += factors->entries[k] * flow;
    }
}

void factors_backward(const Factors *factors, double *values)
{
    const int *columns = factors->columns.at, *node = factors->node;
    int n = factors->graph.node_count;
    for (int i = 0; i < n; i++) {
        double sum = values[node[i]];
        for (int k = factors->first[i]; k < factors->later[i]; k++)
            sum += factors->entries[k] * values[node[columns[k]]];
        values[node[i]] = saturate(sum * factors->inverse[i]);
    }
    for (int i = n - 1; i >= 0; i--)
        for (int k = factors->later[i]; k < factors->first[i + 1]; k++)
            values[node[i]] += factors->entries[k] * values[node[columns[k]]];
}
