# A draft in short contigs, with a full scan for motifs and a list of all possible starts.
awk '/^LOCUS/ { print ">" $2 } /^\/\// { on = 0 } on { $1 = ""; gsub(/ /, ""); print }
    /^ORIGIN/ { on = 1 }' /usr/share/EMBOSS/test/genbank/gb{bct,inv}1.seq >contigs
"$PROGRAM" -q -n -c -m -g 4 -f gff -i contigs -s starts | cksum
