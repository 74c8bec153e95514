# Searches a rotated log many times: compressed once, unpacked often.
"$PROGRAM" -n -c "$DATA/languages.json" >log.gz
"$PROGRAM" -n -c "$DATA/words.txt" >>log.gz
for pass in {1..20}; do "$PROGRAM" -dc log.gz | cksum; done
