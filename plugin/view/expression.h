/* Writes a value of the IR much as its source did. */
#pragma once

#include "ir/profile.h"

/* The block's last statement, such as "if (p->next != 0)" or "switch (op)". */
const char *branch_text(Arena *arena, const ProgramProfile *program, const RoutineProfile *routine,
                        int block);

/* The same, but of an `if` only what is within its parentheses. */
const char *condition_text(Arena *arena, const ProgramProfile *program,
                           const RoutineProfile *routine, int block);

/* An operand, such as "p->next" or "n - 1". */
const char *value_text(Arena *arena, const ProgramProfile *program, const RoutineProfile *routine,
                       const Node *value);

/* Which way an edge goes: "true", "case 1, 5..9" or "default". */
const char *edge_text(Arena *arena, const Function *fn, int edge);
