# One-line filters and a join.
for pass in 1 2 3 4; do
    "$PROGRAM" '{ print $2, $NF }' "$DATA"/{english.txt,regions.json,languages.json} | cksum
    "$PROGRAM" -F'"' '/name=/ { n[length($2)]++ } END { print n[5] }' "$DATA/languages.xml"
    "$PROGRAM" -F, 'NR == FNR { known[$1]; next } $2 in known' "$DATA"/{words.txt,languages.csv} |
        cksum
done
