# Small documents from word processors, as LaTeX and as plain text.
for format in latex text; do
    for file in "$SOURCE"/tests/*.rtf; do
        "$PROGRAM" -P "$SOURCE/outputs" --nopict --$format "$file"
    done | cksum
done
