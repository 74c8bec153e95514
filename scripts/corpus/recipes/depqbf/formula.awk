# A random quantified formula. Each clause has three existential and two universal literals.
function draw(n) { seed = seed * 16807 % 2147483647; return int(seed / 7) % n }
function literal(exists,  block, v) {
    do {
        block = draw(blocks)
        v = block * size + draw(size) + 1
    } while ((blocks - block) % 2 != exists || v in used)
    used[v]
    return (draw(2) ? v : -v) " "
}
BEGIN {
    print "p cnf", blocks * size, clauses
    for (b = 0; b < blocks; b++) {
        printf "%s", (blocks - b) % 2 ? "e" : "a"
        for (i = 1; i <= size; i++) printf " %d", b * size + i
        print " 0"
    }
    for (c = 0; c < clauses; c++) {
        split("", used)
        print literal(1) literal(1) literal(1) literal(0) literal(0) 0
    }
}
