volatile int sink;

template <typename T, int N> void fill()
{
    for (int i = 0; i < N; i++)
        sink = i;
}

int main()
{
    fill<char, 3>();
    fill<long, 7>();
}
