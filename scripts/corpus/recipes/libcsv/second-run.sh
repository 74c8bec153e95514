# A table with long quoted fields that span lines.
for copy in {1..12}; do
    awk 'BEGIN { RS = "\n%\n" } { gsub(/"/, "\"\""); printf "%d,\"%s\"\r\n", NR, $0 }' "$DATA/english.txt"
done | "$PROGRAM" | cksum
