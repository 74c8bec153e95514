/* A virtual call names the slot of the class that declares the function, though its object may be
 * known to be of a class derived from that. */
#pragma once

#include "analysis/pointers.h"

typedef struct {
    Map numbers;    /* from the name of a class, without its scopes */
    Strings tables; /* NULL where several classes have the name */
} ClassTables;

ClassTables class_tables_find(Arena *arena, const Program *program);

/* The functions that a call of an OP_METHOD can reach. */
Ints virtual_targets(PointerTracer *tracer, const ClassTables *classes, const Function *fn,
                     const Node *call, const char *slot);
