# Pseudonyms for the entries of a list.
cat "$DATA"/{*.txt,words.txt,words.txt,languages.*,regions.json} | "$PROGRAM" --key secret | cksum
