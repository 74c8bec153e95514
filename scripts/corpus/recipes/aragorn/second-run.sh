# Mitochondrial genes.
"$PROGRAM" -mtmam -gcvert -c -seq -br "$SOURCE/debian/tests/testseq.fasta" |
    grep -v ^Configuration | cksum
