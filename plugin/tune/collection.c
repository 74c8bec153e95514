#include "tune/collection.h"

#include "tune/records.h"

#define FORMAT "staticprof-graphs"
#define VERSION 1

LabelledGraph labelled_blocks(Arena *arena, const GraphFeatures *features, Relation relation,
                              bool weighted)
{
    int count = features->block_count;
    const Graph *edges = &features->graphs[relation];
    Graph *graph = NEW(arena, Graph, 1);
    *graph =
        graph_make(arena, count, COPY(arena, edges->edges, edges->edge_count), edges->edge_count);
    double *labels = arena_alloc(arena, count, FEATURE_COUNT * sizeof *labels);
    for (int b = 0; b < count; b++)
        for (int f = 0; f < FEATURE_COUNT; f++)
            labels[b * FEATURE_COUNT + f] = features->vectors[b].count[f];
    return (LabelledGraph){graph, labels, FEATURE_COUNT,
                           weighted ? COPY(arena, features->share, count) : NULL};
}

void collection_add(Collection *collection, const Scope *scope)
{
    Arena *arena = collection->arena, scratch = {0};
    GraphFeatures features =
        graph_features_make(&scratch, scope->program, scope->routines.at, scope->routines.count);
    PUSH(arena, collection->graphs,
         labelled_blocks(arena, &features, collection->relation, collection->weighted));
    PUSH(arena, collection->names, scope_name(arena, scope, 0));
    for (int i = 1; i < SCOPE_SPELLINGS; i++)
        PUSH(arena, collection->longer_names[i - 1], scope_name(arena, scope, i));
    arena_free(&scratch);
}

void collection_distinguish(Collection *collection, int first)
{
    Strings names = collection->names;
    for (int spelling = 1; spelling < SCOPE_SPELLINGS; spelling++) {
        Arena scratch = {0};
        Map others = {0};
        for (int i = first; i < names.count; i++)
            ++*map_slot(&scratch, &others, names.at[i], 0);
        for (int i = first; i < names.count; i++)
            if (map_find(&others, names.at[i], 0) > 0)
                names.at[i] = collection->longer_names[spelling - 1].at[i];
        arena_free(&scratch);
    }
}

static const double *read_reals(Arena *arena, const json_t *array, size_t count, double least)
{
    if (json_array_size(array) != count)
        return NULL;
    double *values = NEW(arena, double, count);
    bool sound = json_get_reals(array, values, (int)count);
    for (size_t i = 0; i < count; i++)
        sound &= values[i] >= least && values[i] <= MOST_LABEL_SIZE;
    return sound ? values : NULL;
}

static bool read_graph(Collection *collection, const Lines *lines, int width)
{
    Arena *arena = collection->arena;
    const char *name;
    json_t *nodes, *edges, *weights = NULL;
    if (!lines_unpack(lines, "{ss so so s?o}", "graph", &name, "nodes", &nodes, "edges", &edges,
                      "weights", &weights))
        return false;
    size_t count = json_array_size(nodes) / width;
    Graph *graph = NEW(arena, Graph, 1);
    LabelledGraph labelled = {graph, read_reals(arena, nodes, count * width, -MOST_LABEL_SIZE),
                              width, weights ? read_reals(arena, weights, count, 0) : NULL};
    if (!labelled.labels || (weights && !labelled.weights))
        return lines_damaged(lines, "a node's number is missing or out of range");
    if (!json_get_graph(arena, edges, (int)count, graph))
        return lines_damaged(lines, "the edges are not pairs of nodes, sorted by source");
    PUSH(arena, collection->graphs, labelled);
    PUSH(arena, collection->names, arena_string(arena, name));
    return true;
}

static bool read_graphs(Collection *collection, Lines *lines)
{
    int width;
    if (!lines_header(lines, FORMAT, VERSION, "a file of graphs") ||
        !lines_unpack(lines, "{si}", "columns", &width))
        return false;
    if (width < 1 || width > MOST_LABEL_COLUMNS)
        return FAIL(lines->error, "%s: nodes may have from 1 to %d columns, not %d; choose others",
                    lines->path, MOST_LABEL_COLUMNS, width);
    if (collection->graphs.count && collection->graphs.at[0].width != width)
        return FAIL(lines->error, "%s: its nodes have %d columns and others %d; give all the same",
                    lines->path, width, collection->graphs.at[0].width);
    for (int records = 0; lines_next(lines); records++) {
        const json_t *end = json_object_get(lines->record, "end");
        if (end)
            return json_integer_value(end) == records || lines_damaged(lines, "lines are missing");
        if (!read_graph(collection, lines, width))
            break;
    }
    return false;
}

bool collection_read(Collection *collection, const char *path, Error *error)
{
    Arena scratch = {0};
    Lines lines = {path, "write it as docs/formats.md says", .error = error};
    bool sound = file_read(&scratch, path, &lines.rest, error) && read_graphs(collection, &lines);
    lines_close(&lines);
    arena_free(&scratch);
    return sound;
}
