/* Exact counts of different tools are of different runs, and are summed. Samples have no scale of
 * their own, so they only speak for the routines that those did not see run. */
#include "cli/counts.h"

#include "analysis/analysis.h"
#include "base/text.h"
#include "cli/tools.h"
#include "cli/traces.h"
#include "cost/recorded.h"
#include "format/callgrind.h"
#include "format/counts.h"
#include "format/counts_files.h"
#include "profile/callbacks.h"
#include "profile/carry.h"
#include "profile/merge.h"
#include "view/terminal.h"

#include <math.h>

#define EXACT_KINDS 3

typedef struct {
    Arena *arena;
    ProgramProfile estimate;
    ProgramProfile exact[EXACT_KINDS];
    Strings tools; /* that made those */
    Strings warnings;
} Loader;

static void add_warnings(Loader *in, Strings warnings)
{
    for (int i = 0; i < warnings.count; i++)
        PUSH(in->arena, in->warnings, warnings.at[i]);
}

static void add_exact(Loader *in, const char *tool, ProgramProfile profile)
{
    in->exact[in->tools.count] = profile;
    PUSH(in->arena, in->tools, tool);
    add_warnings(in, profile.warnings);
}

static bool add_gcov(Loader *in, Strings paths, Error *error)
{
    Arena scratch = {0};
    Coverage coverage;
    ProgramProfile profile;
    bool sound = tools_read_coverage(&scratch, in->estimate.code, paths, &coverage, error) &&
                 coverage_profile(in->arena, &in->estimate, coverage, &profile, error);
    if (sound)
        add_exact(in, "gcov", profile);
    arena_free(&scratch);
    return sound;
}

static bool add_callgrind(Loader *in, Strings paths, Error *error)
{
    Recording recording = {0};
    Map processes = {0};
    bool sound = true;
    for (int i = 0; sound && i < paths.count; i++) {
        Arena scratch = {0};
        Bytes bytes;
        sound = file_read(&scratch, paths.at[i], &bytes, error) &&
                callgrind_read(in->arena, paths.at[i], bytes, &processes, &recording, error);
        arena_free(&scratch);
    }
    RecordedProfile fitted;
    if (!sound ||
        !recorded_profile(in->arena, &in->estimate, &recording, NULL, NULL, &fitted, error))
        return false;
    add_exact(in, "Callgrind", fitted.profile);
    return true;
}

static ProgramProfile sum_exact(Loader *in)
{
    ProgramProfile sum = in->exact[0];
    if (in->tools.count > 1)
        sum = profiles_merge(in->arena, in->exact, in->tools.count, &in->estimate);
    if (in->tools.count > 1 || !sum.traces)
        sum.origin = arena_printf(in->arena, "%s by %s", format_origin(in->arena, &sum),
                                  text_join(in->arena, in->tools.at, in->tools.count, " and "));
    return sum;
}

static bool add_perf(Loader *in, Strings paths, ProgramProfile *program, Error *error)
{
    const ProgramProfile *counted = in->tools.count ? program : NULL;
    bool *is_settled = counted ? NEW(in->arena, bool, counted->routines.count) : NULL;
    for (int r = 0; counted && r < counted->routines.count; r++)
        is_settled[r] = counted->routines.at[r].basis != BASIS_ESTIMATED &&
                        counted->routines.at[r].invocations > 0;
    Recording recording;
    RecordedProfile fitted;
    if (!tools_read_samples(in->arena, in->estimate.code, paths, &recording, error) ||
        !recorded_profile(in->arena, &in->estimate, &recording, counted, is_settled, &fitted,
                          error))
        return false;
    add_warnings(in, recording.warnings);
    add_warnings(in, fitted.profile.warnings);
    double ours = round(fitted.ours * recording.samples);
    fitted.profile.origin = arena_printf(
        in->arena, "%s%sfitted to %s samples of %s%s",
        counted ? format_origin(in->arena, counted) : "", counted ? ", the rest " : "",
        format_count(in->arena, ours), recording.event,
        ours < recording.samples ? arena_printf(in->arena, " (%s more fell elsewhere)",
                                                format_count(in->arena, recording.samples - ours))
                                 : "");
    *program = fitted.profile;
    return true;
}

Status counts_profile(Filler filler, ProgramProfile *program, Error *error)
{
    Arena *arena = filler.arena;
    Strings paths = argument_list(arena, filler.arguments, "counts");
    CountsFiles files;
    Counts counts;
    if (!counts_files_find(arena, paths, &files, error) ||
        (files.own.count && (!counts_read(arena, files.own, &counts, error) ||
                             !traces_profile(arena, filler.analysis, &counts, program, error))))
        return STATUS_BAD_INPUT;
    Loader in = {.arena = arena, .warnings = files.warnings};
    bool has_gaps = files.own.count && profile_has_gaps(program);
    if (has_gaps || files.gcda.count || files.callgrind.count || files.perf.count) {
        Status status = filler.estimate(filler, &in.estimate, error);
        if (status != STATUS_OK)
            return status;
    }
    if (has_gaps)
        *program = profile_carry(arena, program, &counts, &in.estimate);
    if (files.own.count)
        add_exact(&in, "our counters", *program);
    if ((files.gcda.count && !add_gcov(&in, files.gcda, error)) ||
        (files.callgrind.count && !add_callgrind(&in, files.callgrind, error)))
        return STATUS_BAD_INPUT;
    if (in.tools.count)
        *program = sum_exact(&in);
    if (files.perf.count && !add_perf(&in, files.perf, program, error))
        return STATUS_BAD_INPUT;
    callbacks_attribute(arena, filler.analysis, program);
    program->warnings = in.warnings;
    return STATUS_OK;
}
