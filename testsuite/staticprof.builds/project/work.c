static int step(int value)
{
    return value * 3 + 1;
}

int work(int seed)
{
    for (int i = 0; i < 7; i++)
        seed = step(seed);
    return seed;
}
