/* Folded stacks, which flame graph tools read: a line for each context, with its own cost. */
#include "view/contexts.h"
#include "view/export.h"
#include "view/terminal.h"

#include <inttypes.h>

/* The format has no way to quote its separator. */
static const char *frame_text(Arena *arena, const char *name)
{
    char *text = arena_string(arena, printable(arena, name));
    for (char *semicolon = text; (semicolon = strchr(semicolon, ';'));)
        *semicolon = ':';
    return text;
}

static void write_folded(FILE *out, const ExportRequest *request)
{
    Arena arena = {0};
    const ProgramProfile *program = request->program;
    ContextOptions options = {
        .top = request->top > 0 ? request->top : 0, .event = request->event, .own = request->own};
    Contexts contexts = contexts_chosen(&arena, program, &options);
    Strings stack = {0};
    int matched = -1; /* the depth of the caller that --function names, if there is one */
    for (const Context *context = contexts.at; context < contexts.at + contexts.count; context++) {
        stack.count = context->depth;
        PUSH(&arena, stack, frame_text(&arena, context_name(program, context)));
        if (matched < 0 || matched >= context->depth) {
            bool matches = context->routine == OTHER
                               ? !request->functions.count
                               : function_is_chosen(program->routines.at[context->routine].fn,
                                                    request->functions);
            matched = matches ? context->depth : -1;
        }
        if (matched < 0 || context->self <= 0)
            continue;
        for (int i = 0; i < stack.count; i++)
            fprintf(out, "%s%s", i ? ";" : "", stack.at[i]);
        fprintf(out, " %" PRId64 "\n", scale_count(request->scale, context->self));
    }
    arena_free(&arena);
}

const Export folded_export = {
    .name = "folded",
    .description = "calling contexts, for flame graph tools",
    .options = {"scale", "top", "event", "own"},
    .shows_work = true,
    .write = write_folded,
};
