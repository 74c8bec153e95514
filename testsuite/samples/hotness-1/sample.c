/* sample.hotness calls `report` cold, `prepare` warm, and the rest hot. */
int printf(const char *, ...);

int table[100];

static __attribute__((noinline)) void report(int n)
{
    for (int i = 0; i < n; i++)
        printf("%d\n", table[i] / 7);
}

__attribute__((noinline)) void prepare(int n)
{
    for (int i = 0; i < n; i++)
        table[i] = i * n;
}

__attribute__((noinline)) int work(int x)
{
    for (int i = 0; i < 100; i++)
        x = x / 7 + table[i];
    return x;
}

int main(int argc, char **argv)
{
    int sum = 0;
    prepare(100);
    if (argc > 1)
        report(argc);
    for (int i = 0; i < 1000; i++)
        sum += work(i) / 7;
    printf("%d\n", sum);
    return 0;
}
