# Plays an album: encoded once, decoded often.
"$PROGRAM" -s -o track.flac "$DATA/music.wav"
for play in {1..12}; do "$PROGRAM" -s -dc track.flac | cksum; done
