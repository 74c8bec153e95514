# A finite-difference matrix in Harwell-Boeing format, one number to a line.
function entry(row, value) { rows[++count] = row; values[count] = value }
BEGIN {
    n = nx * ny * nz
    for (i = 0; i < n; i++) {
        start[i] = count + 1
        if (i >= nx * ny) entry(i - nx * ny, -1)
        if (int(i / nx) % ny) entry(i - nx, -1)
        if (i % nx) entry(i - 1, -1 - wind)
        entry(i, (nz > 1 ? 6 : 4) - shift)
        if ((i + 1) % nx) entry(i + 1, -1 + wind)
        if ((int(i / nx) + 1) % ny) entry(i + nx, -1)
        if (i + nx * ny < n) entry(i + nx * ny, -1)
    }
    start[n] = count + 1
    printf "%-72s%-8s\n", "Grid", "GRID"
    printf "%14d%14d%14d%14d%14d\n", n + 1 + 2 * count, n + 1, count, count, 0
    printf "%-14s%14d%14d%14d%14d\n", "RUA", n, n, count, 0
    printf "%-16s%-16s%-20s%-20s\n", "(1I8)", "(1I8)", "(1F8.3)", ""
    for (i = 0; i <= n; i++) printf "%8d\n", start[i]
    for (i = 1; i <= count; i++) printf "%8d\n", rows[i] + 1
    for (i = 1; i <= count; i++) printf "%8.3f\n", values[i]
}
