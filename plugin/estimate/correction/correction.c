/* The tilts minimise the cross-entropy between the network's shares and those of the flow, plus a
 * penalty on their squares. Each moves by its slope over the work that it has at stake, so a guess
 * far from the hot code moves as readily as one inside it. */
#include "estimate/correction/correction.h"

#include "estimate/correction/describe.h"

#include <math.h>

/* Chosen by cross-validation */
#define STEPS 20
#define RATE 0.5
#define MOMENTUM 0.5
#define BRANCH_PENALTY 0.006 /* for each of its edges */
#define EXIT_PENALTY 0.0015
#define RECURSION_PENALTY 0.00075
/* Guessed loops are mostly too short. So it costs this many times as much to shorten one, and a
 * run of less than the usual work is drawn out a little, by each factor of e that it lacks. */
#define SHORTENING 8
#define USUAL_WORK 1e9
#define DRAW 0.01
#define MOST_DRAW 0.1

/* The network knows only whole programs. With this many regions it has half its say. */
#define FEW_REGIONS 20.0
#define NEGLIGIBLE 1e-20 /* as a share */

static double network_say(const Regions *regions)
{
    return 1 / (1 + pow(FEW_REGIONS / regions->count, 2));
}

/* By region: the share of the work that it should have. */
static double *aim(Arena *arena, const Regions *regions, const RegionRow *rows,
                   const Network *network)
{
    double *shares = NEW(arena, double, regions->count), peak = -INFINITY, sum = 0;
    double say = network_say(regions);
    for (int i = 0; i < regions->count; i++) {
        double share = rows[i].at[COLUMN_share];
        shares[i] = regions->work[i] > NEGLIGIBLE * regions->total
                        ? share + say * (network_score(network, &rows[i]) - share)
                        : -INFINITY;
        peak = fmax(peak, shares[i]);
    }
    for (int i = 0; i < regions->count; i++)
        sum += shares[i] = exp(shares[i] - peak);
    for (int i = 0; i < regions->count; i++)
        shares[i] /= sum;
    return shares;
}

/* What a tilt pays for its square, by its sign. */
typedef struct {
    double up, down;
} Penalty;

static Penalty edge_penalty(const CfgInfo *cfg, int edge)
{
    int stay = staying_edge(cfg, cfg->fn->cfg.edges[edge].from);
    return stay < 0       ? (Penalty){BRANCH_PENALTY, BRANCH_PENALTY}
           : stay == edge ? (Penalty){EXIT_PENALTY, SHORTENING * EXIT_PENALTY}
                          : (Penalty){SHORTENING * EXIT_PENALTY, EXIT_PENALTY};
}

static Penalty *penalties_of(Arena *arena, const Flows *flows)
{
    Penalty *penalties = NEW(arena, Penalty, flows->tilt_count);
    for (int r = 0; r < flows->program->routines.count; r++) {
        const RoutineFlow *flow = &flows->routines[r];
        for (int i = 0; i < flow->guessed.count; i++)
            penalties[flow->first_tilt + i] =
                edge_penalty(&flows->program->analysis->functions[r].cfg, flow->guessed.at[i]);
    }
    for (int i = 0; i < flows->recursions.count; i++)
        penalties[flows->recursions.at[i].tilt] =
            (Penalty){RECURSION_PENALTY, SHORTENING * RECURSION_PENALTY};
    return penalties;
}

/* Leaves the flows solved for the tilts that it returns. */
static double *fit_tilts(Arena *arena, Flows *flows, Regions *regions, const double *target)
{
    int count = flows->tilt_count;
    const Penalty *penalties = penalties_of(arena, flows);
    double *tilts = NEW(arena, double, count), *velocity = NEW(arena, double, count);
    double *wanted = NEW(arena, double, count), *had = NEW(arena, double, count);
    double *each = NEW(arena, double, regions->count), **worth = blocks_room(arena, flows);
    double *inclusive = NEW(arena, double, flows->program->routines.count + 1);
    for (int step = 0; step < STEPS; step++) {
        double draw = fmax(fmin(DRAW * log(USUAL_WORK / regions->total), MOST_DRAW), -MOST_DRAW);
        for (int i = 0; i < regions->count; i++)
            each[i] = (1 + network_say(regions) * draw) * target[i] /
                      fmax(regions->work[i], NEGLIGIBLE * regions->total);
        regions_price(regions, flows, each, worth);
        flows_differentiate(flows, worth, inclusive, wanted);
        for (int i = 0; i < regions->count; i++)
            each[i] = 1 / regions->total;
        regions_price(regions, flows, each, worth);
        flows_differentiate(flows, worth, inclusive, had);

        for (int t = 0; t < count; t++) {
            double penalty = tilts[t] < 0 ? penalties[t].down : penalties[t].up;
            double pull = (wanted[t] - had[t] - penalty * tilts[t]) /
                          (fabs(wanted[t]) + fabs(had[t]) + penalty);
            velocity[t] = MOMENTUM * velocity[t] +
                          (isfinite(pull) ? RATE * (1 - (double)step / STEPS) * pull : 0);
            tilts[t] += velocity[t];
        }
        flows_solve(flows, tilts);
        regions_weigh(regions, flows);
    }
    return tilts;
}

/* A share hangs on the guesses that lead to the function, and on those behind the total. */
static void set_doubts(ProgramProfile *program, const Regions *regions, const RegionRow *rows)
{
    double overall = 0;
    for (int i = 0; i < regions->count; i++)
        overall += regions->work[i] / regions->total * rows[i].at[COLUMN_guesses_above];
    for (int r = 0; r < program->routines.count; r++) {
        double work = 0, guesses = 0;
        for (int i = regions->first[r]; i < regions->first[r + 1]; i++) {
            work += regions->work[i];
            guesses += regions->work[i] * rows[i].at[COLUMN_guesses_above];
        }
        program->routines.at[r].doubt = work > 0 ? 1 - exp(-(guesses / work + overall) / 2) : 0;
    }
}

ProgramProfile correction_apply(Arena *arena, const ProgramProfile *solved, const Model *model)
{
    Arena scratch = {0};
    ProgramProfile program = program_profile_copy(arena, solved);
    Flows flows = flows_make(&scratch, solved);
    Regions regions = regions_make(&scratch, &flows);
    if (regions.total > 0) {
        const RegionRow *rows = regions_describe(&scratch, &flows, &regions);
        const double *tilts =
            fit_tilts(&scratch, &flows, &regions, aim(&scratch, &regions, rows, &model->network));
        for (int r = 0; r < program.routines.count; r++)
            if (flows.routines[r].guessed.count)
                program.routines.at[r].profile = flows_profile(arena, &flows, r, tilts);
        const Components *components = &flows.calls.components;
        for (int i = 0; i < flows.recursions.count; i++) {
            const int *first = &components->first[flows.recursions.at[i].component];
            for (int k = first[0]; k < first[1]; k++)
                program.routines.at[components->nodes[k] - 1].most_gain =
                    flows.recursions.at[i].bound;
        }
        set_doubts(&program, &regions, rows);
        program.uncorrected = COPY(arena, solved, 1);
        program.ranges = model->ranges;
    }
    arena_free(&scratch);
    return program;
}

RegionSamples correction_samples(Arena *arena, const ProgramProfile *estimate,
                                 const ProgramProfile *real)
{
    Flows flows = flows_make(arena, estimate->uncorrected ? estimate->uncorrected : estimate);
    Regions regions = regions_make(arena, &flows);
    RegionSamples samples = {0};
    if (regions.total == 0)
        return samples;
    const RegionRow *rows = regions_describe(arena, &flows, &regions);
    for (int r = 0; r < estimate->routines.count; r++) {
        const RoutineProfile *guess = &estimate->routines.at[r], *truth = &real->routines.at[r];
        if (!flows.routines[r].block || !routine_is_counted(truth))
            continue;
        int offset = samples.count - regions.first[r];
        for (int i = regions.first[r]; i < regions.first[r + 1]; i++)
            PUSH(arena, samples, (RegionSample){r, &rows[i], .doubt = guess->doubt});
        for (int b = 0; b < guess->fn->cfg.node_count; b++) {
            RegionSample *sample = &samples.at[offset + region_of(&regions, &flows, r, b)];
            int instructions = flows.routines[r].instructions[b];
            sample->estimated += guess->invocations * guess->profile.block[b] * instructions;
            sample->real += truth->invocations * truth->profile.block[b] * instructions;
        }
    }
    return samples;
}
