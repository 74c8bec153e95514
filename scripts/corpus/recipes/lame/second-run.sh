# A podcast.
for rate in 32 48 64; do "$PROGRAM" --quiet -m m -b $rate "$DATA/speech.wav" $rate.mp3; done
cksum ./*.mp3
