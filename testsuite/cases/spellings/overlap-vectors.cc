#include <vector>

using Matrix = std::vector<std::vector<double>>;

void product(int n, const Matrix &a, const Matrix &b, Matrix &c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            c[i][j] = 0;
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
        }
}
