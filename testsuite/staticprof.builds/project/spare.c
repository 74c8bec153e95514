int spare(void)
{
    return 0;
}
