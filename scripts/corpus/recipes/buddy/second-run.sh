# The middle bits of a multiplier, in a small table whose variables are reordered by sifting.
awk -v n=9 'BEGIN {
    printf "initial 5000 1000;\ninputs"
    for (i = 0; i < n; i++) printf " a%d b%d", i, i
    print ";\nactions\nautoreorder 4 sift;"
    for (i = 0; i < 2 * n; i++) print "s0_" i " = a0 ^ a0;"
    for (j = 0; j < n; j++) {
        print "c" j "_0 = a0 ^ a0;"
        for (i = 0; i < 2 * n; i++) {
            p = i >= j && i - j < n ? "(a" i - j " & b" j ")" : "s0_0"
            s = "s" j "_" i; c = "c" j "_" i
            print "s" j + 1 "_" i " = " s " ^ " p " ^ " c ";"
            print "c" j "_" i + 1 " = (" s " & " p ") | (" c " & (" s " ^ " p "));"
        }
    }
    print "size s" n "_" n ";"
}' >multiplier.cal
"$PROGRAM" multiplier.cal | grep -i 'nodes used'
