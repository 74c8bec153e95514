# Eight channels at the best quality, with reverberation and surround sound.
python3 "$HERE/module.py" 8 8 "$DATA/speech.wav" | "$PROGRAM" best | cksum
