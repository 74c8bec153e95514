#include "base/nearest.h"

#include <ctype.h>
#include <string.h>

#define MOST_COMPARED 96 /* characters */

static int lesser(int a, int b)
{
    return a < b ? a : b;
}

void nearest_offer(Nearest *nearest, const char *compared, const char *shown)
{
    const unsigned char *a = (const unsigned char *)nearest->wanted,
                        *b = (const unsigned char *)compared;
    int rows = (int)strnlen(nearest->wanted, MOST_COMPARED),
        columns = (int)strnlen(compared, MOST_COMPARED), table[3][MOST_COMPARED + 1];
    for (int j = 0; j <= columns; j++)
        table[0][j] = j;
    for (int i = 1; i <= rows; i++) {
        int *row = table[i % 3], *last = table[(i + 2) % 3], *before = table[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= columns; j++) {
            row[j] = lesser(last[j - 1] + (tolower(a[i - 1]) != tolower(b[j - 1])),
                            lesser(last[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = lesser(row[j], before[j - 2] + 1);
        }
    }
    int distance = table[rows % 3][columns];
    if (!nearest->best || distance < nearest->distance)
        *nearest = (Nearest){nearest->wanted, shown, distance};
}
