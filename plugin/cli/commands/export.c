#include "view/export.h"
#include "base/text.h"
#include "cli/export_dataset.h"
#include "cli/scopes.h"
#include "view/traces.h"

#include <math.h>
#include <stdlib.h>

#define EXPORT(name) extern const Export name##_export;
#include "exports.def"
#undef EXPORT

static const Export *const exports[] = {
#define EXPORT(name) &name##_export,
#include "exports.def"
#undef EXPORT
};

static void show_formats(void)
{
    puts("\nFormats:");
    for (int i = 0; i < LENGTH(exports); i++)
        printf("  %-10s %s\n", exports[i]->name, exports[i]->description);
}

static bool reject_foreign_options(const Arguments *arguments, const Export *format, Error *error)
{
    static const char *const special[] = {"scale", "by",    "graph", "linker",
                                          "top",   "event", "cold",  "own"};
    for (int i = 0; i < LENGTH(special); i++)
        if (argument_text(arguments, special[i]) &&
            text_find(special[i], format->options, LENGTH(format->options)) < 0)
            return FAIL(error, "--format %s takes no --%s", format->name, special[i]);
    static const char *const of_graphs[] = {"level", "per", "labels", "keep-going", "shard"};
    for (int i = 0; i < LENGTH(of_graphs); i++)
        if (argument_text(arguments, of_graphs[i]) && !format->save_graphs)
            return FAIL(error, "--format %s takes no --%s; npz and tu do", format->name,
                        of_graphs[i]);
    return true;
}

static bool read_factor(const Arguments *arguments, double *factor, Error *error)
{
    const char *text = argument_text(arguments, "scale");
    if (!text)
        return true;
    char *end;
    *factor = strtod(text, &end);
    return (!*end && *factor > 0 && isfinite(*factor)) ||
           FAIL(error, "--scale takes a number above 0, such as 100 or 1e-6, not '%s'", text);
}

static bool read_percent(const Arguments *arguments, const char *name, int *percent, Error *error)
{
    return (argument_count(arguments, name, percent, error) && *percent <= 100) ||
           FAIL(error, "--%s takes a whole number from 0 to 100, not '%s'", name,
                argument_text(arguments, name));
}

static bool read_request(Arena *arena, const Arguments *arguments, ExportRequest *request,
                         Error *error)
{
    static const char *const graphs[GRAPH_COUNT] = {"calls", "cfg"};
    static const char *const linkers[LINKER_COUNT] = {"lld", "gold", "bfd"};
    *request = (ExportRequest){
        .functions = argument_list(arena, arguments, "function"),
        .path = argument_text(arguments, "output"),
        .top = -1,
        .cold_percent = -1,
        .own = argument_text(arguments, "own"),
    };
    int by = BY_FUNCTION, graph = request->functions.count ? GRAPH_CFG : GRAPH_CALLS,
        linker = LINKER_LLD;
    bool understood = argument_choice(arguments, "by", report_kinds, BY_COUNT, &by, error) &&
                      argument_choice(arguments, "graph", graphs, GRAPH_COUNT, &graph, error) &&
                      argument_choice(arguments, "linker", linkers, LINKER_COUNT, &linker, error) &&
                      argument_count(arguments, "top", &request->top, error) &&
                      read_percent(arguments, "cold", &request->cold_percent, error);
    request->by = by;
    request->graph = graph;
    request->linker = linker;
    return understood;
}

static bool save(Arena *arena, const Arguments *arguments, const Export *format,
                 const ExportRequest *request, Error *error)
{
    if (format->save)
        return format->save(request, error);
    Output output;
    if (!argument_output(arena, arguments, &output, error))
        return false;
    format->write(output.stream, request);
    return output_close(&output, error);
}

static Status export_by_function(Arena *arena, const Arguments *arguments, const Export *format,
                                 ExportRequest request, Error *error)
{
    static const char *const foreign[] = {"function", "root", "counts", "cost", "machine"};
    for (int i = 0; i < LENGTH(foreign); i++)
        if (argument_text(arguments, foreign[i]))
            return USAGE(error, "--format %s takes no --%s", format->name, foreign[i]);
    ProgramProfile program;
    Status status =
        load_guesses(arena, arguments, arguments->operands, (Strings){0}, &program, error);
    request.program = &program;
    return status == STATUS_OK ? status_of(save(arena, arguments, format, &request, error))
                               : status;
}

static Status run(Arena *arena, const Arguments *arguments, Error *error)
{
    const char *names[LENGTH(exports)];
    for (int i = 0; i < LENGTH(exports); i++)
        names[i] = exports[i]->name;
    const char *path = argument_text(arguments, "output"), *dot = path ? strrchr(path, '.') : NULL;
    int chosen = dot ? text_find(dot + 1, names, LENGTH(names)) : -1;
    if (!argument_choice(arguments, "format", names, LENGTH(names), &chosen, error))
        return STATUS_BAD_USAGE;
    const Export *format = chosen < 0 ? &json_export : exports[chosen];
    ExportRequest request;
    double factor = 0;
    if (!reject_foreign_options(arguments, format, error) ||
        !read_request(arena, arguments, &request, error) || !read_factor(arguments, &factor, error))
        return STATUS_BAD_USAGE;
    const char *needed = format->needs[0] ? argument_text(arguments, format->needs[0]) : "none";
    if (!needed || !*needed)
        return USAGE(error, "--format %s needs %s", format->name, format->needs[1]);
    if (format->save_graphs)
        return export_dataset(arena, arguments, format, error);
    if (format->by_function)
        return export_by_function(arena, arguments, format, request, error);

    ProgramProfile program, *measured = NULL;
    CostChoice cost;
    Status status = load_cost_choice(arguments, false, &cost, error);
    if (status == STATUS_OK)
        status = format->labelled ? load_both(arena, arguments, &program, &measured, error)
                                  : load(arena, arguments, &program, error);
    if (status == STATUS_OK && format->shows_work)
        status = load_costs(arena, &cost, &program, error);
    if (status != STATUS_OK)
        return status;
    if (!event_find(&program, argument_text(arguments, "event"), &request.event, error))
        return STATUS_BAD_INPUT;
    Scale scale = factor > 0 ? (Scale){.factor = factor} : scale_for(&program);
    request.program = &program;
    request.measured = measured;
    request.scale = &scale;
    if (!save(arena, arguments, format, &request, error))
        return STATUS_BAD_INPUT;
    if (scale.saturated)
        fprintf(stderr, "staticprof: warning: %s\n", scale_warning(arena, &scale));
    return STATUS_OK;
}

const Command export_command = {
    .name = "export",
    .operands = "INPUT...",
    .summary = "write the profile for other tools",
    .description = "Links the inputs and writes the whole profile.\n\n" INPUT_HELP,
    .options =
        (const Option[]){
            {"format", "NAME", "one of those below (default: the suffix of -o, or json)"},
            {"by", "KIND", "csv: function (the default), loop, line or call"},
            {"graph", "KIND", "dot: calls or cfg (default: cfg with --function, or else calls)"},
            {"linker", "NAME", "order: lld (the default), gold or bfd"},
            {"top", "N", "csv, dot, folded, order: keep the N costliest, or all if 0 (dot: 40)"},
            {"event", "NAME", "folded: weigh by an event that STATICPROF_EVENTS had counted"},
            {"own", NULL, "folded: charge the functions of system headers to their callers"},
            {"cold", "PERCENT",
             "hotness: how much code is cold (default: 40, or 1% of counted work)"},
            {"scale", "FACTOR", "for whole numbers (default: 1000, or 1 if measured)"},
            {"level", "KIND", "npz, tu: a node for each: block (the default) or instruction"},
            {"per", "WHAT", "npz, tu: a graph for each: function (the default), unit or input"},
            {"labels", "CSV", "npz, tu: labels of your own, by source or function"},
            {"keep-going", NULL, "npz, tu: name and skip the inputs that cannot be read"},
            {"shard", "I/N", "npz, tu: write only part I of N of the graphs, counting from 1"},
            OPTION_AT,
            OPTION_FUNCTION,
            COST_OPTIONS,
            PROFILE_OPTIONS,
            OPTION_OUTPUT,
            {0},
        },
    .show_choices = show_formats,
    .run = run,
};
