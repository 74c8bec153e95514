/* The ways in which statements share and span lines. */
#include <ctype.h>
#include <string.h>
#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)

static int collatz(int n) { int steps = 0; while (n > 1) { n = n & 1 ? 3 * n + 1 : n / 2; steps++; } return steps; }

static void sort(int *a, int n)
{
    for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) if (a[i] < a[j]) SWAP(a[i], a[j]);
}

static int classify(const char *text)
{
    int score = 0;
    for (const char *at = text;
         *at;
         at++) {
        if (isalpha(*at) &&
            (strchr("aeiou", *at) ||
             isupper(*at)))
            continue;
        switch (*at) {
        case ' ': score++; break;
        case ',':
            score += collatz(
                score + 20);
            /* falls through */
        case '.':
            score *= 2;
            break;
        default:
            score += *at > 'm' ? collatz(*at)
                               : 1;
        }
    }
    return score;
}

static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void)
{
    int a[20], n = 0;
    do
        a[n] = collatz(n + 3);
    while (++n < 20);
    sort(a, n);
    while (n-- > 0) { if (a[n] % 3) continue;
        a[n] = fibonacci(a[n] % 11); }
    return !classify("Counted twice, and Always the same.");
}
