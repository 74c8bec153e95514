#include "paths/atlas.h"

Atlas atlas_make(Arena *arena, const Program *program)
{
    return (Atlas){arena, program, NEW(arena, Numbering, program->routines.count)};
}

const Numbering *atlas_numbering(Atlas *atlas, int routine)
{
    Numbering *numbering = &atlas->numberings[routine];
    if (!numbering->fn)
        *numbering = numbering_make(atlas->arena, atlas->program->routines.at[routine].fn);
    return numbering;
}

Route atlas_route(Atlas *atlas, Arena *arena, PathName path)
{
    return numbering_route(arena, atlas_numbering(atlas, path.function), path.id, path.call);
}

int route_block_end(const Function *fn, int block, int call)
{
    bool stops = call >= 0 && fn->nodes[fn->calls[call]].block == block;
    return stops ? fn->calls[call] + 1 : fn->first_statement[block + 1];
}
