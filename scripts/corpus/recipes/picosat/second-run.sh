# Nonattacking queens: a large, easy formula of binary clauses.
awk -v n=40 'BEGIN {
    for (a = 0; a < n * n; a++) {
        printf "%d%s", a + 1, a % n == n - 1 ? " 0\n" : " " >"rows"
        for (b = a + 1; b < n * n; b++) {
            x = a % n - b % n; y = int(a / n) - int(b / n)
            if (!x || !y || x == y || x == -y) print -a - 1, -b - 1, 0
        }
    }
}' >pairs
{ echo p cnf 1600 "$(cat rows pairs | wc -l)" && cat rows pairs; } >queens.cnf
{ "$PROGRAM" queens.cnf || [ $? = 10 ]; } | cksum
