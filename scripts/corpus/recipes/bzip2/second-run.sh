"$PROGRAM" <"$DATA/music.wav" | cksum
"$PROGRAM" <"$DATA/words.txt" | cksum
