int spare(void);

int main(void)
{
    return spare();
}
