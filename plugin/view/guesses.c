#include "view/guesses.h"

#include "base/text.h"
#include "cost/stakes.h"
#include "view/factor_text.h"
#include "view/terminal.h"

#define MOST_GUESSES 3

static const char *guess_text(Outlines *outlines, const Stake *stake)
{
    Arena *arena = outlines->arena;
    const ProgramProfile *program = outlines->program;
    const ChainFactor *guess = &stake->guess;
    const char *share = format_share(arena, stake->share),
               *name = routine_name(arena, program, guess->routine);
    if (guess->kind == FACTOR_LOOP)
        return arena_printf(
            arena,
            guess->is_endless
                ? "%s of the work is in this endless loop of %s, whose count is a stand-in"
                : "%s of the work is in this loop of %s",
            share, name);
    if (guess->kind == FACTOR_BRANCH)
        return arena_printf(arena, "%s hangs on %s %s %s, in %s", share, test_text(outlines, guess),
                            is_two_way(program, guess) ? "being" : "going to",
                            outcome_text(outlines, guess), name);
    if (guess->kind == FACTOR_CALL)
        return arena_printf(arena, "%s hangs on %s of these calls in %s going to %s", share,
                            format_share(arena, guess->value), name,
                            routine_name(arena, program, program->arcs.at[guess->arc].callee));
    return arena_printf(arena,
                        "%s is in the recursion of %s, guessed at %s calls for each from outside",
                        share, name, format_count(arena, guess->value));
}

json_t *guesses_make(const ProgramProfile *program, const Costs *costs)
{
    Arena arena = {0};
    Outlines outlines = {&arena, .program = program};
    Stakes stakes = stakes_find(&arena, &outlines, costs);
    Suggester suggester = stakes.count ? suggester_make(&arena, &outlines) : (Suggester){0};
    json_t *rows = json_array();
    for (int i = 0; i < stakes.count && i < MOST_GUESSES; i++) {
        json_t *row = factor_row(&suggester, &stakes.at[i].guess);
        json_object_update_new(row, json_pack("{sf so}", "share", stakes.at[i].share, "text",
                                              json_text(guess_text(&outlines, &stakes.at[i]))));
        json_array_append_new(rows, row);
    }
    arena_free(&arena);
    return rows;
}

/* The lines can be pasted into an assumptions file as they are. */
void guesses_write(FILE *out, const json_t *guesses)
{
    if (!json_array_size(guesses))
        return;
    Arena arena = {0};
    const json_t *row;
    size_t i;
    int width = 0, lines = 0;
    json_array_foreach (guesses, i, row) {
        int own = text_width(row_text(&arena, row, "assumption"));
        width = own > width ? own : width;
        lines += json_is_string(json_object_get(row, "assumption"));
    }
    bool is_one = json_array_size(guesses) == 1;
    fprintf(out, "\nMost of the total hangs on %s", is_one ? "one guess" : "each of these guesses");
    if (lines)
        fprintf(out, "; correct %s in a file for --assume", is_one ? "it" : "them");
    fputs(":\n", out);
    json_array_foreach (guesses, i, row) {
        const char *line = row_text(&arena, row, "assumption"),
                   *text = row_text(&arena, row, "text");
        if (json_is_string(json_object_get(row, "assumption")))
            fprintf(out, "  %s%*s  # %s\n", line, width - text_width(line), "", text);
        else
            fprintf(out, "  # %s: %s\n", row_place(&arena, row, "file"), text);
    }
    arena_free(&arena);
}
