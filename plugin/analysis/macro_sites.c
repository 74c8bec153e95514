#include "analysis/macro_sites.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_continued(const char *line)
{
    return text_ends(line, "\\") || text_ends(line, "\\\r");
}

/* `do { } while (0)` is no loop. */
static int keywords_in(const char *line, bool is_loop)
{
    int count = 0;
    for (const char *at = line; *at;) {
        size_t length = source_word_length(at);
        int end = 0;
        sscanf(at, "while ( 0 )%n", &end);
        if (!end)
            sscanf(at, "while ( false )%n", &end);
        if (is_loop)
            count += (length == 3 && text_starts(at, "for")) ||
                     (length == 5 && text_starts(at, "while") && !end);
        else
            count += length == 2 && text_starts(at, "if");
        at += length ? length : 1;
    }
    return count;
}

MacroLine macro_line_find(SourceText *text, const Unit *unit, Location place, bool is_loop)
{
    Location at = place;
    while (is_continued(source_line(text, unit, (Location){at.file, at.line - 1})))
        at.line--;
    const char *line = source_line(text, unit, at);
    int start = 0;
    sscanf(line, " # define %n", &start);
    if (!start || !keywords_in(source_line(text, unit, place), is_loop))
        return (MacroLine){0};
    MacroLine found = {
        arena_printf(text->arena, "%.*s", (int)source_word_length(line + start), line + start),
        is_loop, 0, 0};
    do {
        found.index = at.line == place.line ? found.count : found.index;
        found.count += keywords_in(line = source_line(text, unit, at), is_loop);
        at.line++;
    } while (is_continued(line));
    return found;
}

/* Within one use of a macro, blocks are in the order of the source. */
typedef struct {
    int64_t use;
    int block, site;
} Candidate;

static int by_source(const void *a, const void *b)
{
    const Candidate *left = a, *right = b;
    return left->use != right->use ? (left->use > right->use) - (left->use < right->use)
                                   : left->block - right->block;
}

bool macro_sites_find(Arena *arena, const FunctionAnalysis *analysis, MacroLine line,
                      const BranchSites *branches, LoopSites loops, Ints *found)
{
    const Function *fn = analysis->fn;
    VECTOR(Candidate) all = {0};
    for (int i = 0; i < (line.is_loop ? loops.count : branches->all.count); i++) {
        const BranchSite *site = line.is_loop ? loops.at[i].test : &branches->all.at[i];
        const Node *test = site ? block_ending(fn, site->tests.blocks.at[0], OP_IF) : NULL;
        if (!test || !text_equal(test->key, line.name) ||
            (!line.is_loop && branch_site_is_loop(analysis, site)))
            continue;
        PUSH(arena, all,
             (Candidate){map_pair(test->line, test->file << 8 | test->column),
                         line.is_loop ? edge_target(fn, site->holds) : test->block, i});
    }
    if (all.count)
        qsort(all.at, all.count, sizeof(Candidate), by_source);
    for (int first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.at[end].use == all.at[first].use)
            end++;
        if (end - first != line.count)
            return false;
        PUSH(arena, *found, all.at[first + line.index].site);
    }
    return true;
}
