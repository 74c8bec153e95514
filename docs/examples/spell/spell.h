#pragma once

#define LONGEST_WORD 32

/* What it costs to turn one word into the other, in half edits. */
int distance(const char *typed, const char *word);

/* What it costs to type one letter for another, in half edits. */
int slip_cost(char typed, char meant);
