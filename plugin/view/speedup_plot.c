/* The sequences stand in order of actual speedup, which makes a rising line, and each prediction is
 * a dot above or below it. */
#include "view/speedup_plot.h"

#include "base/heap.h"
#include "view/terminal.h"

#include <math.h>

/* In pixels. */
enum {
    WIDTH = 720,
    HEIGHT = 400,
    MARGIN = 52,
};

#define ACTUAL "#555555"
#define PREDICTED "#d9541e"

static void put_text(Arena *arena, FILE *out, const char *text)
{
    for (text = printable(arena, text); *text; text++) {
        if (strchr("<>&", *text))
            fprintf(out, "&#%d;", *text);
        else
            putc(*text, out);
    }
}

static double height_of(double speedup, double top)
{
    return HEIGHT - MARGIN - (HEIGHT - 2 * MARGIN) * speedup / top;
}

static double place_of(int rank, int count)
{
    return WIDTH - MARGIN - (WIDTH - 2 * MARGIN) * (rank + 0.5) / count;
}

/* Draws the scale, and returns the speedup at its top. */
static double put_scale(FILE *out, double greatest)
{
    double step = exp2(ceil(log2(greatest / 8)));
    int steps = (int)ceil(greatest / step);
    for (int i = 0; i <= steps; i++) {
        double y = height_of(i, steps);
        fprintf(out,
                "<path d='M%d %.1fH%d' stroke='#dddddd'/>"
                "<text x='%d' y='%.1f' text-anchor='end'>%g×</text>\n",
                MARGIN, y, WIDTH - MARGIN, MARGIN - 6, y + 4, i * step);
    }
    return steps * step;
}

void speedup_plot(FILE *out, const char *title, Sequences sequences, const TimedProgram *subject,
                  const double *predicted)
{
    Arena arena = {0};
    double *actual = NEW(&arena, double, sequences.count), greatest = 1;
    int count = 0;
    for (int s = 0; s < sequences.count; s++) {
        actual[s] = fmax(0, subject_speedup(subject, s));
        count += actual[s] > 0;
        greatest = fmax(greatest, fmax(actual[s], predicted[s]));
    }
    const int *order = rank_descending(&arena, actual, sequences.count);

    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-size='13' "
            "font-family='sans-serif'>\n<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='%d' y='28' font-size='15'>",
            WIDTH, HEIGHT, MARGIN);
    put_text(&arena, out, title);
    fprintf(out,
            "</text>\n<text x='%d' y='%d' text-anchor='middle'>%d sequences, from slowest to "
            "fastest: <tspan fill='" ACTUAL "'>— actual</tspan> <tspan fill='" PREDICTED
            "'>● predicted</tspan></text>\n",
            WIDTH / 2, HEIGHT - MARGIN / 2, count);
    double top = put_scale(out, greatest);

    fputs("<polyline fill='none' stroke='" ACTUAL "' stroke-width='2' points='", out);
    for (int rank = 0; rank < count; rank++)
        fprintf(out, "%.1f,%.1f ", place_of(rank, count), height_of(actual[order[rank]], top));
    fputs("'/>\n", out);
    for (int rank = 0; rank < count; rank++) {
        int s = order[rank];
        fprintf(out, "<circle cx='%.1f' cy='%.1f' r='2.5' fill='" PREDICTED "'><title>",
                place_of(rank, count), height_of(predicted[s], top));
        put_text(&arena, out, sequence_command(&arena, &sequences.at[s]));
        fputs("</title></circle>\n", out);
    }
    fputs("</svg>\n", out);
    arena_free(&arena);
}
