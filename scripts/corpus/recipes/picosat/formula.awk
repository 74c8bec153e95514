# Prints a formula in DIMACS format: random clauses, a graph colouring or the pigeonhole principle.
function below(k) {
    seed = (seed * 16807) % 2147483647
    return seed % k
}
function add(clause) { clauses[count++] = clause " 0" }
function literal() { return (below(2) ? "-" : "") 1 + below(n) }
function choose(item, choices,    c, clause) {
    for (c = 1; c <= choices; c++) clause = clause " " item * choices + c
    add(clause)
}
function differ(a, b, choices,    c) {
    for (c = 1; c <= choices; c++) add("-" a * choices + c " -" b * choices + c)
}
BEGIN {
    seed = n
    if (kind == "random") {
        variables = n
        for (i = 0; i < 4.2 * n; i++) add(literal() " " literal() " " literal())
    } else if (kind == "colouring") {
        variables = 4 * n
        for (i = 0; i < n; i++) choose(i, 4)
        for (i = 0; i < 4.2 * n; i++) if ((a = below(n)) != (b = below(n))) differ(a, b, 4)
    } else {
        variables = n * (n + 1)
        for (i = 0; i <= n; i++) {
            choose(i, n)
            for (j = 0; j < i; j++) differ(i, j, n)
        }
    }
    print "p cnf", variables, count
    for (i = 0; i < count; i++) print clauses[i]
}
