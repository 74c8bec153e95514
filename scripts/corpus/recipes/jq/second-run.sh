# Turns a table into JSON lines, and filters those.
"$PROGRAM" -R -c 'split(",") | {word: .[1], code: .[0], size: (.[1] | length)}' \
    "$DATA/languages.csv" >lines
for size in 5 10 15; do "$PROGRAM" -r "select(.size > $size) | .code" lines | cksum; done
"$PROGRAM" -s 'sort_by(.word) | map(.size) | add / length' lines
