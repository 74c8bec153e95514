# Prints a transport, production planning or knapsack model in LP format.
function below(n) {
    seed = (seed * 16807) % 2147483647
    return seed % n
}
BEGIN {
    seed = 99
    if (model == "transport") {
        printf "/* Cheapest shipments */\nmin:"
        for (i = 0; i < 40; i++) for (j = 0; j < 70; j++) printf " +%d x%d_%d", 1 + below(90), i, j
        print ";"
        for (i = 0; i < 40; i++) {
            for (j = 0; j < 70; j++) printf " +x%d_%d", i, j
            print " <= " 100 + below(80) ";"
        }
        for (j = 0; j < 70; j++) {
            for (i = 0; i < 40; i++) printf " +x%d_%d", i, j
            print " >= " 30 + below(60) ";"
        }
    } else if (model == "plan") {
        printf "min:"
        for (p = 0; p < 12; p++) for (t = 1; t <= 40; t++)
            printf " +%.2f m%d_%d +0.%d s%d_%d", 2 + below(300) / 100, p, t, 1 + below(5), p, t
        print ";"
        for (t = 1; t <= 40; t++) {
            printf "hours%d:", t
            for (p = 0; p < 12; p++) printf " +%.1f m%d_%d", 0.5 + below(20) / 10, p, t
            print " <= " 700 + below(100) ";"
            for (p = 0; p < 12; p++) {
                printf "s%d_%d + m%d_%d = %d + s%d_%d;\n", p, t - 1, p, t, below(50), p, t
                printf "s%d_%d <= %d;\n", p, t - 1, 20 + below(40)
            }
        }
    } else {
        printf "max:"
        for (i = 0; i < 26; i++) printf " +%d k%d", 20 + below(80), i
        print ";"
        for (r = 0; r < 5; r++) {
            for (i = 0; i < 26; i++) if (below(4)) printf " +%d k%d", 5 + below(50), i
            print " <= " 300 + below(100) ";"
        }
        for (i = 0; i < 26; i++) print "k" i " <= " 1 + below(3) ";"
        for (i = 0; i < 24; i++) print "int k" i ";"
    }
}
