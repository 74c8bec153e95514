# Longer proteins, aligned by posterior decoding.
awk '/^>/ { n++ } n <= 6' /usr/share/EMBOSS/test/data/structure/swsmall.fasta >proteins.fasta
"$PROGRAM" -silent -posterior -L 20 -fasta proteins.fasta | cksum
