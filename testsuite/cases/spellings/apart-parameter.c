void product(double a[restrict][500], double b[restrict][500], double c[restrict][500])
{
    for (int i = 0; i < 500; i++)
        for (int j = 0; j < 500; j++) {
            c[i][j] = 0;
            for (int k = 0; k < 500; k++)
                c[i][j] += a[i][k] * b[k][j];
        }
}
