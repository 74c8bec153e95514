/* What the frequency of a block, a loop, a call or a function rests on. All take it for granted
 * that nothing fails or throws. */
#pragma once

#include "analysis/analysis.h"
#include "ir/profile.h"

/* That of a figure that rests on both. A proof adds no doubt, so it yields to any other. */
Evidence evidence_join(Evidence a, Evidence b);

/* That of a figure for which the routine decides nothing: proved, or that of its counts. */
Evidence routine_evidence(const RoutineProfile *routine);

/* Whether its frequencies are an estimate alone, and were not fitted to anything measured. */
bool routine_is_estimated(const RoutineProfile *routine);

/* That of the way that a block takes. */
Evidence choice_evidence(const RoutineProfile *routine, int block);

/* That of one edge's probability, though it be that of a failure. */
Evidence way_evidence(const RoutineProfile *routine, int edge);

typedef struct {
    double entries; /* for one call */
    Evidence evidence;
    bool is_endless; /* so its count is a stand-in */
} LoopGround;

/* By loop. */
LoopGround *loop_grounds(Arena *arena, const ProgramProfile *program, int routine);

/* That of the share of its site's runs that an arc has. */
Evidence target_evidence(const ProgramProfile *program, int arc);

/* By arc, that of its count. `roots` is by routine: that of its entries. */
Evidence *arcs_evidence(Arena *arena, const ProgramProfile *program, const Evidence *roots);

/* By routine. `named` is from roots_choose if the user named roots, or else NULL. */
Evidence *roots_evidence(Arena *arena, const ProgramProfile *program, const double *named);

/* The nearest dominator of a block that lies in no loop but those around the block, or -1. */
int enclosing_dominator(const CfgInfo *cfg, int block);

/* How often one call comes to a block other than by going round its loop. */
double block_arrivals(const CfgInfo *cfg, const Profile *profile, int block);
