/* What cost/recorded.c shares with the part that lays recorded calls on arcs. */
#pragma once

#include "cost/cost.h"
#include "profile/holders.h"
#include "profile/partial.h"

/* A group is the routines whose machine code goes by one name. It is known by its leader. */
typedef struct {
    const Recording *recording;
    Places places;
    Holders holders;
    int *group; /* by routine */

    const bool *has_changed; /* by file: its lines are of another version */
    bool *is_apart;          /* by routine: it has code of its own, and none within another */
    double scale;            /* from recorded work to the profile's */
    double sample;           /* as an Observer's */
} Matched;

static inline int recorded_group(const Matched *matched, int function)
{
    int leader = matched->holders.of[function].leader;
    return leader < 0 ? -1 : matched->group[leader];
}

/* Whether it is known where the routine's code went. */
static inline bool routine_is_mapped(const ProgramProfile *program, int routine)
{
    const Unit *unit = &program->code->units.at[program->routines.at[routine].unit];
    return unit->level == 0 || unit->machine.state == MACHINE_RECORDED;
}

/* A number for a line of a file, or -1. Those of statements and of records can be compared. */
int64_t source_line_key(const Matched *matched, const ProgramProfile *program, Source source);
int64_t recorded_line_key(Matched *matched, const RecordedLine *line);

/* The estimate, with an arc for each recorded target of an indirect call. */
ProgramProfile recorded_targets(Arena *arena, Matched *matched, const ProgramProfile *estimate);

/* Observes arcs, and the calls of routines. `program` is the profile so far, with its costs. */
void recorded_calls_observe(Matched *matched, Partial *partial, const ProgramProfile *program,
                            Sightings *out);
