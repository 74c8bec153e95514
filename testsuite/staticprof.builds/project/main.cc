extern "C" int work(int seed);

int main()
{
    int sum = 0;
    for (int i = 0; i < 10; i++)
        sum += work(i);
    return sum == 0;
}
