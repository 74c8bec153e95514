# Exact searches, one with a back reference.
"$PROGRAM" -c '"name": "(North|South)[a-z]* [A-Z]' -h "$DATA"/{languages,regions}.json{,,}
"$PROGRAM" --show-position '[0-9]{4}-0[1-6]-[0-9]+,[0-9.]+' < "$DATA/stocks.csv" | cksum
"$PROGRAM" ' ([a-z]+) \1 ' -h "$DATA"/english.txt{,,,} | cksum
