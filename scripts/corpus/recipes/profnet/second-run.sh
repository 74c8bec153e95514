# A small network with three outputs, as for secondary structure, on a long protein.
awk 'function row(n, width, format, scale,  i) {
    for (i = 1; i <= n; i++)
        printf format (i % width && i < n ? "" : "\n"), scale * sin(++k * k % 1009)
}
BEGIN {
    print "* NNout_jct\n* overall: (A,T25,I8)"
    printf "%-24s%8d\n%-24s%8d\n%-24s%8d\n", "NUMIN:", 85, "NUMHID:", 30, "NUMOUT:", 3
    printf "%-24s%s\n%-24s%s\n", "MODEPRED:", "sec", "MODENET:", "2nd,unb"
    printf "%-24s%s\n%-24s%s\n%-24s%s\n", "MODEJOB:", "job", "MODEIN:", "win=17", "MODEOUT:", "HEL"
    print "* --------------------\n* jct 1st layer"
    for (unit = 0; unit < 30; unit++) row(86, 10, "%10.4f", 0.2)
    print "* --------------------\n* jct 2nd layer"
    for (unit = 0; unit <= 30; unit++) row(3, 10, "%10.4f", 0.8)
    print "//"
}' >net.jct
awk 'BEGIN {
    print "* NNin_in\n* --------------------\n* overall: (A,T25,I8)"
    printf "%-24s%8d\n%-24s%8d\n", "NUMIN", 85, "NUMSAMFILE", 9000
    print "* --------------------\n* samples"
    for (sample = 1; sample <= 9000; sample++) {
        printf "ITSAM:  %8d\n", sample
        for (i = 1; i <= 85; i++) printf "%6d%s", (sample + i) ^ 2 % 101, i % 25 && i < 85 ? "" : "\n"
    }
    print "//"
}' >samples.dat
"$PROGRAM" switch 85 30 3 9000 100 samples.dat net.jct none | cksum
