/* Sizes that options may change. It is run without any. */
#include "mark.h"
#include <stdlib.h>
#include <unistd.h>
MARK(passed) MARK(local) MARK(looped) MARK(field) MARK(global)
struct settings { int steps; };
long width = 640;
void passed(int n) { for (int i = 0; i < n; i++) mark_passed(); }
void field(const struct settings *s) { for (int i = 0; i < s->steps; i++) mark_field(); }
void global(void) { for (long i = 0; i < width; i++) mark_global(); }
int main(int argc, char **argv)
{
    struct settings settings = {300};
    int n = 5000, rounds = 70;
    for (int option; (option = getopt(argc, argv, "r:s:w:")) != -1;) {
        if (option == 'r') rounds = atoi(optarg);
        if (option == 's') settings.steps = atoi(optarg);
        if (option == 'w') width = strtol(optarg, NULL, 10);
    }
    passed(argc > 1 ? atoi(argv[1]) : 100000);
    if (argc > 2) n = atoi(argv[2]);
    for (int i = 0; i < n; i++) mark_local();
    for (int i = 0; i < rounds; i++) mark_looped();
    field(&settings);
    global();
}
