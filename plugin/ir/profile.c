#include "ir/profile.h"

#include "base/file.h"
#include "base/text.h"

const char *const evidence_names[EVIDENCE_COUNT] = {"guessed", "supposed", "proved", "stated",
                                                    "counted"};

const char *const basis_names[BASIS_COUNT] = {NULL, "partial", "carried", "sampled", "estimated"};

Profile profile_make(Arena *arena, const Function *fn)
{
    return (Profile){
        .probability = NEW(arena, double, fn->cfg.edge_count),
        .edge = NEW(arena, double, fn->cfg.edge_count),
        .block = NEW(arena, double, fn->cfg.node_count),
        .call = NEW(arena, double, fn->call_count),
        .returned = NEW(arena, double, fn->call_count),
    };
}

ProgramProfile program_profile_make(Arena *arena, const Program *code)
{
    int count = code->routines.count;
    ProgramProfile program = {
        .code = code, .routines = {NEW(arena, RoutineProfile, count), count, count}, .runs = 1};
    for (int r = 0; r < count; r++) {
        const Routine *routine = &code->routines.at[r];
        program.routines.at[r] =
            (RoutineProfile){.fn = routine->fn, .unit = routine->unit, .callees = routine->callees};
    }
    return program;
}

bool program_is_measured(const ProgramProfile *program)
{
    return text_equal(program->estimator, "measured");
}

ProgramProfile program_profile_copy(Arena *arena, const ProgramProfile *program)
{
    ProgramProfile copy = *program;
    copy.routines.at = COPY(arena, program->routines.at, program->routines.count);
    copy.routines.capacity = copy.routines.count;
    return copy;
}

const char *routine_path(Arena *arena, const ProgramProfile *program, const RoutineProfile *routine,
                         const char *file)
{
    return path_join(arena, program->code->units.at[routine->unit].directory, file);
}
