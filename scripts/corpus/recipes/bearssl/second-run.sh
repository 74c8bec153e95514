# A log, whose short records are signed one by one.
head -c 40000 "$DATA/stocks.csv" | "$PROGRAM" 300 | cksum
