# Records that repeat much, in small blocks.
cat "$DATA"/{languages.json,languages.xml,regions.json,languages.csv,stocks.csv} > records
cat records records records | "$PROGRAM" -b 1 - - | cksum
