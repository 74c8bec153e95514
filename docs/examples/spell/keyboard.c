/* Hitting a neighbouring key is half a mistake. */
#include "spell.h"

#include <stdlib.h>

#define ROW_LENGTH 10
#define KEY_COUNT 30

static const char keys[] = "qwertyuiop"
                           "asdfghjkl;"
                           "zxcvbnm,./";

static int key_of(char letter)
{
    int key = 0;
    while (key < KEY_COUNT && keys[key] != letter)
        key++;
    return key;
}

int slip_cost(char typed, char meant)
{
    if (typed == meant)
        return 0;
    int a = key_of(typed), b = key_of(meant);
    int rows = abs(a / ROW_LENGTH - b / ROW_LENGTH), columns = abs(a % ROW_LENGTH - b % ROW_LENGTH);
    return rows + columns == 1 ? 1 : 2;
}
