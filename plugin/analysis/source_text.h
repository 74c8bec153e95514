/* The text of source files, for the few questions that the IR leaves open. */
#pragma once

#include "base/map.h"
#include "ir/unit.h"

/* Each file is read once. Set `arena`, and zero the rest. */
typedef struct {
    Arena *arena;
    Map numbers; /* from a path */
    VECTOR(Strings) files;
} SourceText;

/* A line of a file that the unit mentions; "" if it cannot be read. */
const char *source_line(SourceText *text, const Unit *unit, Location place);

/* The same from a column on, which is counted from 1. */
const char *source_from(SourceText *text, const Unit *unit, Location place, int column);

/* Of the identifier or the number that starts here. */
size_t source_word_length(const char *at);

/* Whether the line holds the keyword for, while or do, outside a comment. */
bool source_opens_loop(SourceText *text, const Unit *unit, Location place);

typedef struct {
    int line, column;
} Position;

/* Where the condition of a test in C or C++ ends; line 0 if that cannot be read. */
Position source_condition_end(SourceText *text, const Unit *unit, Location place, int column);
