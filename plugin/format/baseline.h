/* A baseline: the ledger of one build, for `diff` to compare later ones with.
 *
 * It is JSON Lines, of at most 1 GiB. The first has "estimator" and the number of "functions". Each
 * function is then an array: symbol, name, file, line, whether it is of a system header, a hash of
 * its operations, whether its order is known (0), unknown (1) or exponential (2), degree,
 * logarithms, order, its cost at sizes of 16 and 2, the number of its sizes, its guesses and its
 * entries. Real numbers keep 7 digits.
 *
 * A guess is a hash of a branch, and the probability of each edge. An entry is a block (0), loop
 * (1), call (2), copy (3) or recursion (4): that kind, a hash, line, the entry of its loop or -1,
 * its two costs or a loop's passes, degree and logarithms. The callee's number or -1, its name if
 * it has no number, and a file may follow. */
#pragma once

#include "base/file.h"
#include "cost/ledger.h"

void baseline_write(FILE *out, const Ledger *ledger);

/* Whether a file begins as a baseline does. */
bool baseline_is_at(const char *path);

bool baseline_parse(Arena *arena, const char *path, Bytes bytes, Ledger *ledger, Error *error);
bool baseline_read(Arena *arena, const char *path, Ledger *ledger, Error *error);
