/* The arguments that say how much work a library call is given, as memcpy's third does. */
#pragma once

#include "analysis/evolution.h"

/* Of one call: for each term of a LibraryCost, its `argument` and then its `other`. */
#define SIZE_ARGUMENTS (2 * MOST_COST_TERMS)

/* The row of a call statement's callee, or NULL if the call is through a pointer. */
const LibraryCost *call_row(const Evolution *evolution, const Node *call);

/* The value of such an argument, if the call has it and it is an integer; else NULL. */
const Expression *call_size(const Evolution *evolution, const Node *call, int which);
