/* Corrects the spelling of standard input, a word a line: spell /usr/share/dict/words <text */
#include "spell.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

#define MOST_WORDS 200000

static char dictionary[MOST_WORDS][LONGEST_WORD + 1];
static int word_count;

/* Reads the next run of letters, in lower case. Returns 0 at the end of the file. */
static int read_word(FILE *in, char *word)
{
    int length = 0;
    for (int c; (c = getc(in)) != EOF;) {
        if (isalpha(c) && length < LONGEST_WORD)
            word[length++] = (char)tolower(c);
        else if (length > 0)
            break;
    }
    word[length] = '\0';
    return length;
}

static const char *nearest_word(const char *typed)
{
    const char *nearest = typed;
    int least = INT_MAX;
    for (int i = 0; i < word_count; i++) {
        int cost = distance(typed, dictionary[i]);
        if (cost < least) {
            least = cost;
            nearest = dictionary[i];
        }
    }
    return nearest;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: spell DICTIONARY <TEXT\n", stderr);
        return 2;
    }
    FILE *words = fopen(argv[1], "r");
    if (!words) {
        perror(argv[1]);
        return 1;
    }
    while (word_count < MOST_WORDS && read_word(words, dictionary[word_count]))
        word_count++;
    fclose(words);

    char typed[LONGEST_WORD + 1];
    while (read_word(stdin, typed))
        puts(nearest_word(typed));
    return 0;
}
