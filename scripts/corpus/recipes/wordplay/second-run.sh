# Long words only, from a larger dictionary, around a given word.
grep -x '[a-z]*' "$DATA/words.txt" > words
"$PROGRAM" 'reading the morning newspapers' -n6 -d4 -w green -f words | cksum
