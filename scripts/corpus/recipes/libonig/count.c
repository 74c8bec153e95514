/* The samples have fixed subjects. This counts the matches in standard input of each argument. */
#include <stdio.h>
#include <string.h>

#include "oniguruma.h"

static int go_on(int number, int position, OnigRegion *region, void *data)
{
    return 0;
}

int main(int argc, char **argv)
{
    static UChar text[1 << 21];
    size_t size = fread(text, 1, sizeof text, stdin);
    OnigEncoding encoding = ONIG_ENCODING_UTF8;
    onig_initialize(&encoding, 1);
    OnigRegion *region = onig_region_new();
    for (int i = 1; i < argc; i++) {
        UChar *pattern = (UChar *)argv[i];
        regex_t *regex;
        if (onig_new(&regex, pattern, pattern + strlen(argv[i]), ONIG_OPTION_NONE, encoding,
                     ONIG_SYNTAX_DEFAULT, NULL))
            return 1;
        printf("%d\n", onig_scan(regex, text, text + size, region, ONIG_OPTION_NONE, go_on, NULL));
        onig_free(regex);
    }
    return 0;
}
