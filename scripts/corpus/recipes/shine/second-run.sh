# Mono speech at low bit rates.
for rate in 24 32 48 64; do "$PROGRAM" -q -m -b $rate "$DATA/speech.wav" - | cksum; done
