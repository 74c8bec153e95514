# A backup at the default level, through pipes.
for pass in {1..12}; do cat "$DATA"/{words.txt,regions.json,languages.xml,*.wav}; done >backup
"$PROGRAM" <backup | "$PROGRAM" -d | cksum
