# A bumpy torus as ASCII STL. With `flaws`, some facets are missing, reversed or displaced.
function vertex(i, j,  u, v, r) {
    u = i % 160 * 6.283185 / 160
    v = j % 60 * 6.283185 / 60
    r = 10 + sin(7 * u) * cos(3 * v)
    r = sprintf("%.4f %.4f %.4f", (30 + r * cos(v)) * cos(u), (30 + r * cos(v)) * sin(u),
        r * sin(v) + (flaws && n % 53 == 0) * 0.002)
    return "vertex " r "\n"
}
function facet(a, b, c) {
    n++
    if (flaws && n % 211 == 0) return
    printf "facet normal 0 0 0\nouter loop\n%sendloop\nendfacet\n", flaws && n % 31 == 0 ? b a c : a b c
}
BEGIN {
    print "solid ring"
    for (i = 0; i < 160; i++)
        for (j = 0; j < 60; j++) {
            facet(vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1))
            facet(vertex(i, j), vertex(i + 1, j + 1), vertex(i, j + 1))
        }
    print "endsolid ring"
}
