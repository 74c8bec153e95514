#include "format/cfg_yaml.h"

#include "format/json.h"
#include "ir/features.h"

/* A JSON string is also a YAML one. */
static void put_string(FILE *out, const char *key, json_t *value)
{
    fputs(key, out);
    json_put(out, value);
    putc_unlocked('\n', out);
}

static void put_row(FILE *out, const int *values, int count)
{
    putc_unlocked('[', out);
    for (int i = 0; i < count; i++) {
        if (i > 0) {
            putc_unlocked(',', out);
            putc_unlocked(' ', out);
        }
        json_put_integer(out, values[i]);
    }
    putc_unlocked(']', out);
}

static void put_function(FILE *out, const Function *fn)
{
    put_string(out, "  - name: ", json_text(fn->name));
    put_string(out, "    symbol: ", json_text(fn->symbol));
    put_string(out, "    file: ", json_path(fn->files[0]));
    fprintf(out, "    line: %d\n    blocks:\n", fn->line);
    for (int b = 0; b < fn->cfg.node_count; b++) {
        Features features = block_features(fn, b);
        fputs("      ", out);
        json_put_integer(out, b + 1);
        fputs(": ", out);
        put_row(out, features.count, FEATURE_COUNT);
        putc_unlocked('\n', out);
    }
    fputs("    edges: [", out);
    for (int e = 0; e < fn->cfg.edge_count; e++) {
        fputs(e ? ", " : "", out);
        put_row(out, (int[]){fn->cfg.edges[e].from + 1, edge_target(fn, e) + 1}, 2);
    }
    fputs("]\n", out);
}

void cfg_yaml_write(FILE *out, const Program *program, const char *pattern)
{
    fputs("format: staticprof-cfg\nversion: 1\ncolumns: [", out);
    for (int i = 0; i < FEATURE_COUNT; i++)
        fprintf(out, i ? ", %s" : "%s", feature_names[i]);
    fputs("]\nfunctions:", out);

    int written = 0;
    for (int r = 0; r < program->routines.count; r++) {
        if (!function_matches(program->routines.at[r].fn, pattern))
            continue;
        fputs(written++ ? "" : "\n", out);
        put_function(out, program->routines.at[r].fn);
    }
    fputs(written ? "" : " []\n", out);
}
