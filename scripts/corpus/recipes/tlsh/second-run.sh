# Near duplicates among many short documents.
mkdir parts
split -a 3 -b 500 "$DATA/english.txt" parts/
"$PROGRAM" -r parts | sort >digests
"$PROGRAM" -xref -l digests -T 90 | cksum
