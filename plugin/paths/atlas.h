/* The numberings of a program's functions, each made when it is first needed. */
#pragma once

#include "ir/program.h"
#include "ir/traces.h"
#include "paths/numbering.h"

typedef struct {
    Arena *arena;
    const Program *program;
    Numbering *numberings; /* by routine */
} Atlas;

Atlas atlas_make(Arena *arena, const Program *program);
const Numbering *atlas_numbering(Atlas *atlas, int routine);
Route atlas_route(Atlas *atlas, Arena *arena, PathName path);

/* The statement before which a path leaves one of its blocks. */
int route_block_end(const Function *fn, int block, int call);
