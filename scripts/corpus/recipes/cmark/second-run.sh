# One long reference page of lists and links.
awk 'NR % 50 == 1 { print "\n## " $0 "\n" }
    NR % 2 { printf "- [%s](/words/%d) is *entry* `%d`\n", $0, NR, NR }' "$DATA/words.txt" >index.md
"$PROGRAM" index.md | cksum
