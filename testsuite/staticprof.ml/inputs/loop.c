/* `work` is called twice. Of its 100 iterations in all, 26 call `often`; `never` is not called. */
static int total;

void often(void) { total++; }

void never(int n) { if (n) total--; }

void work(void)
{
    for (int i = 0; i < 50; i++)
        if (i % 4 == 0)
            often();
}

int main(void)
{
    work();
    work();
    return total != 26;
}
