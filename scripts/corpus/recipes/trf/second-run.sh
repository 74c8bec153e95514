# A worm's cosmid, with looser weights, alignments as web pages and a masked copy.
awk '/^LOCUS/ { print ">" $2 } /^\/\// { on = 0 } on { $1 = ""; gsub(/ /, ""); print }
    /^ORIGIN/ { on = 1 }' /usr/share/EMBOSS/test/genbank/gbinv1.seq >worm
"$PROGRAM" worm 2 3 5 75 20 30 2000 -f -d -m >log || test -s worm.*.mask
cksum worm.*
