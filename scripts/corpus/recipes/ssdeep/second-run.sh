# Clusters of similar records.
mkdir parts
split -a 3 -b 250 "$DATA/languages.json" parts/
"$PROGRAM" -s -l -g -t 70 parts/* | sort | cksum
