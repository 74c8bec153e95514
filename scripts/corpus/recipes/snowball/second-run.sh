# A table of stems for a list of words and place names, in three other languages.
grep '"name"' "$DATA/regions.json" | cut -d'"' -f4 | tr ' ' '\n' | cat - "$DATA/words.txt" > names
for language in french german spanish; do "$PROGRAM" -l $language -p2 -i names | cksum; done
