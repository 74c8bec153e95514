volatile int sink; /* main calls leaf 4 times; with equal shares, 5 times */

void leaf(int x)
{
    sink = x;
}

void unused(void)
{
    sink = 0;
}

int main(void)
{
    for (int i = 0; i < 10; i++) {
        if (sink < 3)
            leaf(i);
    }
    return 0;
}
