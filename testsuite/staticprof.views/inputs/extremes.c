volatile int sink; /* with equal shares, line 6 runs 2^-16 times and line 10 runs 10^18 times */
#define FOUR if (sink) if (sink) if (sink) if (sink)
int main(void)
{
    FOUR FOUR FOUR FOUR
        sink = 1;
    for (int i = 0; i < 1000000; i++)
        for (int j = 0; j < 1000000; j++)
            for (int k = 0; k < 1000000; k++)
                sink = 2;
    return 0;
}
