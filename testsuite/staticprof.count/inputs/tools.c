/* A program whose counts no estimate could guess, for the profilers of others. */
#include <stdlib.h>

static volatile int sink, passes = 1000;

__attribute__((noinline)) static void rare(int i)
{
    sink += i; // runs 10
}

__attribute__((noinline)) static void often(int i)
{
    sink -= i; // runs 990
}

__attribute__((noinline)) void never(void)
{
    sink = 0; // runs 0
}

__attribute__((noinline)) static void pointed(int i)
{
    sink ^= i; // runs 250
}

static void (*volatile target)(int) = pointed;

__attribute__((noinline)) static void finish(void)
{
    exit(0); // runs 1
}

int main(int argc, char **argv)
{
    for (int i = 0; i < passes; i++) {
        if (i % 100 == 7) // runs 1000
            rare(i); // runs 10
        else
            often(i); // runs 990
        if (i % 4 == 0)
            target(i); // runs 250
        if (argc > 5)
            never(); // runs 0
    }
    if (passes)
        finish(); // runs 1
    never(); // runs 0
}
