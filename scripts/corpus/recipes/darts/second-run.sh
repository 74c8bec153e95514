# An index of phrases, whose keys are long and share little.
tr -s ' \t' ' ' < "$DATA/english.txt" | grep '[a-z]' | sort -u > keys
for copy in {1..3}; do "$PROGRAM" - index < keys | tail -n 1; done
cksum < index
