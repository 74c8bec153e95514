# Prints the surface of a bumpy torus in OFF format.
BEGIN {
    n = 40; m = 14; turn = 8 * atan2(1, 1)
    print "OFF\n" n * m, 2 * n * m, 0
    for (i = 0; i < n; i++) for (j = 0; j < m; j++) {
        u = turn * i / n; v = turn * j / m; r = 1 + 0.25 * sin(3 * u) * cos(2 * v)
        printf "%.5f %.5f %.5f\n", (3 + r * cos(v)) * cos(u), (3 + r * cos(v)) * sin(u), r * sin(v)
    }
    for (i = 0; i < n; i++) for (j = 0; j < m; j++) {
        a = i * m; b = (i + 1) % n * m; k = (j + 1) % m
        print 3, a + j, b + j, b + k "\n" 3, a + j, b + k, a + k
    }
}
