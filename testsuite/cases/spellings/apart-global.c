double a[300][300], b[300][300], c[300][300];

void product(void)
{
    for (int i = 0; i < 300; i++)
        for (int j = 0; j < 300; j++) {
            c[i][j] = 0;
            for (int k = 0; k < 300; k++)
                c[i][j] += a[i][k] * b[k][j];
        }
}
