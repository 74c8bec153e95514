# Prints n points of d dimensions: in a cube, on a sphere or on a grid.
function uniform() {
    seed = (seed * 16807) % 2147483647
    return seed / 2147483647 - 0.5
}
BEGIN {
    seed = 12345
    halfspaces = shape == "halfspaces"
    print d + halfspaces "\n" n
    for (i = 0; i < n; i++) {
        norm = 0
        for (k = 0; k < d; k++) {
            x[k] = shape == "grid" ? int(uniform() * 24) : uniform()
            norm += x[k] * x[k]
        }
        for (k = 0; k < d; k++) printf "%.9f ", shape == "sphere" ? x[k] / sqrt(norm) : x[k]
        print halfspaces ? -sqrt(norm) : ""
    }
}
