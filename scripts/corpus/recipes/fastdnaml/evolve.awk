# Prints aligned DNA sequences in PHYLIP format, each a mutated copy of an earlier one.
function below(n) {
    seed = (seed * 16807) % 2147483647
    return seed % n
}
BEGIN {
    seed = 5; species = 16; sites = 400
    print species, sites
    for (s = 0; s < species; s++) {
        parent = s ? below(s) : 0
        printf "Taxon%-5d", s
        for (i = 0; i < sites; i++) {
            base[s, i] = s && below(12) ? base[parent, i] : substr("AACGGT", 1 + below(6), 1)
            printf "%s", below(100) ? base[s, i] : "-"
        }
        print ""
    }
}
