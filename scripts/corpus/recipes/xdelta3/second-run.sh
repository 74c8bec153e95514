# Fast compression without a source, and several restores.
cat "$DATA"/{languages.json,photo.ppm,music.wav,stocks.csv,english.txt} > data
"$PROGRAM" -e -1 -S none data packed
for copy in {1..5}; do "$PROGRAM" -d -c packed | cksum; done
