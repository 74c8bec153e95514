/* The file is binary, and used where it lies, so that a compiler pays nothing to load it. */
#include "format/model.h"

#include "base/text.h"
#include "estimate/correction/ranges.h"
#include "estimate/learned/trees.h"

#include <math.h>

#define MODEL_MAGIC "staticprof-model"
#define MODEL_VERSION 2 /* version 1 has no network */
#define REMEDY "train it again with scripts/train"

__asm__(".pushsection .rodata\n"
        ".balign 8\n"
        "built_in_model: .incbin \"plugin/estimate/learned/default.model\"\n"
        "built_in_model_end:\n"
        ".popsection");
extern const char built_in_model[] __attribute__((visibility("hidden")));
extern const char built_in_model_end[] __attribute__((visibility("hidden")));

typedef struct {
    char magic[sizeof MODEL_MAGIC - 1];
    uint32_t version;
    float recursion_gain;
} FileHeader;

typedef struct {
    float base;
    uint32_t name_bytes, tree_count, node_count, word_count;
} HeadHeader;

typedef struct {
    uint32_t name_bytes, input_count, hidden_count;
    float share_weight;
} NetworkHeader;

/* Takes `count` items from the front, or gives NULL. */
static const void *take(Bytes *rest, size_t count, size_t size)
{
    if (count > rest->size / size)
        return NULL;
    const char *items = rest->at;
    *rest = (Bytes){items + count * size, rest->size - count * size};
    return items;
}

/* Each column's name ends in a NUL. A bag's second and third are empty, and so is padding. */
static bool read_columns(Arena *arena, Head *head, const char *names, size_t size)
{
    if (size % 4 || (size && names[size - 1]))
        return false;
    for (const char *name = names; name < names + size; name += strlen(name) + 1) {
        if (*name) {
            *map_slot(arena, &head->columns, NULL, column_key(name)) = head->column_count;
            PUSH(arena, head->names, name);
        }
        if (++head->column_count > UINT16_MAX)
            return false;
    }
    return true;
}

/* Children lie after their parents, so every walk ends. */
static bool trees_are_sound(const Head *head, size_t node_count)
{
    bool sound = isfinite(head->base);
    for (int t = 0; t < head->tree_count; t++)
        sound &= head->roots[t] < node_count;
    for (size_t i = 0; i < node_count; i++) {
        const TreeNode *node = &head->nodes[i];
        sound &= isfinite(node->value) && (!node->column || node->column < head->column_count) &&
                 (!node->below || i + node->below + 1 < node_count);
    }
    return sound;
}

/* Returns what is wrong, or NULL. */
static const char *read_head(Arena *arena, Bytes *rest, Head *head)
{
    const HeadHeader *header = take(rest, 1, sizeof *header);
    const char *names = header ? take(rest, header->name_bytes, 1) : NULL;
    if (!names)
        return "cut short";
    *head = (Head){
        .base = header->base,
        .tree_count = (int)header->tree_count,
        .word_count = (int)header->word_count,
    };
    head->roots = take(rest, header->tree_count, sizeof(uint32_t));
    head->nodes = take(rest, header->node_count, sizeof(TreeNode));
    head->words = take(rest, header->word_count, sizeof(WordScore));
    if (!head->roots || !head->nodes || !head->words)
        return "cut short";
    if (!read_columns(arena, head, names, header->name_bytes) ||
        !trees_are_sound(head, header->node_count))
        return "damaged";
    head_prepare(arena, head, (int)header->node_count);
    return NULL;
}

static bool all_finite(const float *numbers, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(numbers[i]) != 0;
    return finite;
}

static bool network_is_sound(const Network *network, const ShareRanges *ranges)
{
    size_t width = INPUT_HEADER + network->hidden_count;
    bool sound = isfinite(network->share_weight) &&
                 all_finite(network->inputs, network->input_count * width) &&
                 all_finite(network->hidden, 2 * (size_t)network->hidden_count) &&
                 all_finite(ranges->knots, RANGE_KNOTS) && all_finite(ranges->low, RANGE_KNOTS) &&
                 all_finite(ranges->high, RANGE_KNOTS);
    for (int i = 0; i < network->input_count; i++)
        sound &= network->inputs[i * width + 1] > 0;
    for (int k = 1; k < RANGE_KNOTS; k++)
        sound &= ranges->knots[k] > ranges->knots[k - 1];
    return sound;
}

/* Returns what is wrong, or NULL. Adds the columns that are not given to `missing`. */
static const char *read_network(Arena *arena, Bytes *rest, Model *model, Strings *missing)
{
    const NetworkHeader *header = take(rest, 1, sizeof *header);
    const char *names = header ? take(rest, header->name_bytes, 1) : NULL;
    if (!names)
        return "cut short";
    Head columns = {0};
    if (header->hidden_count > MOST_HIDDEN ||
        !read_columns(arena, &columns, names, header->name_bytes) ||
        (uint32_t)columns.names.count != header->input_count)
        return "damaged";
    if (!header->input_count)
        return NULL;
    Network *network = &model->network;
    *network = (Network){.input_count = columns.names.count,
                         .hidden_count = (int)header->hidden_count,
                         .columns = NEW(arena, int, columns.names.count),
                         .share_weight = header->share_weight};
    network->inputs =
        take(rest, header->input_count, (INPUT_HEADER + header->hidden_count) * sizeof(float));
    network->hidden = take(rest, header->hidden_count, 2 * sizeof(float));
    model->ranges = take(rest, 1, sizeof *model->ranges);
    if (!network->inputs || !network->hidden || !model->ranges)
        return "cut short";
    for (int i = 0; i < network->input_count; i++) {
        network->columns[i] = text_find(columns.names.at[i], region_column_names, REGION_COLUMNS);
        if (network->columns[i] < 0)
            PUSH(arena, *missing, columns.names.at[i]);
    }
    return network_is_sound(network, model->ranges) ? NULL : "damaged";
}

static const char *warn_of_columns(Arena *arena, const char *path, const Model *model,
                                   Strings missing)
{
    Map seen = {0};
    for (const Head *head = model->heads; head < model->heads + HEAD_COUNT; head++) {
        for (int i = 0; i < head->names.count; i++) {
            int *slot = map_slot(arena, &seen, head->names.at[i], 0);
            if (*slot < 0 && !feature_exists(head->names.at[i]))
                PUSH(arena, missing, head->names.at[i]);
            *slot = 1;
        }
    }
    return !missing.count ? NULL
                          : arena_printf(arena,
                                         "%s: the model reads features that this staticprof does "
                                         "not give, so they count as 0 (%s); " REMEDY,
                                         path, text_join(arena, missing.at, missing.count, ", "));
}

bool model_read(Arena *arena, const char *path, Bytes bytes, Model *model, Error *error)
{
    const FileHeader *header = take(&bytes, 1, sizeof *header);
    if (!header || memcmp(header->magic, MODEL_MAGIC, sizeof header->magic) != 0)
        return FAIL(error, "%s: the file is %s; give one that scripts/train wrote", path,
                    header || bytes.size ? "not a staticprof model" : "empty");
    if (header->version < 1 || header->version > MODEL_VERSION)
        return FAIL(error,
                    "%s: the model has version %u, but this staticprof reads up to %d; upgrade it, "
                    "or " REMEDY,
                    path, header->version, MODEL_VERSION);

    *model = (Model){.recursion_gain = header->recursion_gain};
    const char *fault = model->recursion_gain > 0 && model->recursion_gain < 1 ? NULL : "damaged";
    for (int h = 0; !fault && h < HEAD_COUNT; h++)
        fault = read_head(arena, &bytes, &model->heads[h]);
    Strings missing = {0};
    if (!fault && header->version > 1)
        fault = read_network(arena, &bytes, model, &missing);
    if (!fault && bytes.size)
        fault = "damaged";
    model->warning = fault ? NULL : warn_of_columns(arena, path, model, missing);
    return !fault || FAIL(error, "%s: the model is %s; " REMEDY, path, fault);
}

const Model *model_load(Arena *arena, const char *path, Error *error)
{
    Model *model = NEW(arena, Model, 1);
    Bytes bytes = {built_in_model, (uintptr_t)built_in_model_end - (uintptr_t)built_in_model};
    if (path && !file_read(arena, path, &bytes, error))
        return NULL;
    return model_read(arena, path ? path : "the built-in model", bytes, model, error) ? model
                                                                                      : NULL;
}
