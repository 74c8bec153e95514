# Speech at the highest quality, with a filter of minimum phase, and a clock's drift corrected.
for pass in 1 2 3 4; do tail -c +45 "$DATA/speech.wav"; done >speech
"$PROGRAM" 16000 8000 1 3 1 6 0 0 0 0 <speech | cksum
"$PROGRAM" 16000 16001.7 1 3 0 6 <speech | cksum
"$PROGRAM" 16000 44100 1 3 2 6 <speech | cksum
