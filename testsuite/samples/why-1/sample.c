volatile int sink;
__attribute__((noipa)) void leaf(void)
{
    sink++;
}
void unused(void)
{
}
int main(void)
{
    for (int i = 0; i < 100; i++)
        if (sink)
            leaf();
}
