/* The files beside this one were made from it, by GCC 12 at -O2. They never change. */
static int total;
static void small(int n) { total += n; }
static void large(int n) { total -= n; }
void (*handlers[])(int) = {small, large};
void other_name(int) __attribute__((alias("large")));

int main(void)
{
    for (int i = 0; i < 10; i++) {
        switch (i % 4) {
        case 0: other_name(i); break;
        case 1: case 2: handlers[i > 2](i); break;
        }
    }
    return total != -29;
}
