/* The model file, which scripts/learn writes. It is binary and little-endian. It names its columns,
 * so a later release with more features still reads it; one that is no longer given counts as 0.
 *
 * It starts with the 16 bytes "staticprof-model", the version (u32) and the bound on a recursion's
 * gain (f32). Each of the three heads follows:
 *
 *   header  The base score (f32); the bytes of names, and the numbers of trees, nodes and words
 *           (u32 each).
 *   names   One for each column, ending in NUL, padded with NULs to four bytes. A bag of words has
 *           three columns, for its sum, least and greatest score; the last two have empty names.
 *   trees   The index of each root (u32).
 *   nodes   The column (u16); how far on the child for values below the threshold is, or 0 in a
 *           leaf (u16); the threshold and the value (f32 each). The other child follows the first.
 *   words   The hash (u32) and the score (f32), sorted by hash.
 *
 * The network follows; version 1 has none. It starts with the bytes of names and the numbers of
 * inputs and of hidden units (u32 each), the weight of the column "share" (f32), and the names.
 * With no inputs, that is all. The rest is f32: for each input its mean, deviation, direct weight
 * and weight in each unit; the units' biases; their weights; and six knots, low ends and high ends
 * of the ranges, as log-odds. */
#pragma once

#include "base/file.h"
#include "estimate/learned/model.h"

/* `bytes` must be aligned to four, and outlast the model. `path` is for messages. */
bool model_read(Arena *arena, const char *path, Bytes bytes, Model *model, Error *error);

/* Reads a file, or the built-in model if `path` is NULL. Returns NULL if it cannot. */
const Model *model_load(Arena *arena, const char *path, Error *error);
