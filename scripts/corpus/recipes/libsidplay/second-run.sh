# Ring modulation, synchronisation and noise, in 8-bit mono without the filter.
python3 "$HERE/tune.py" 0x14 0x42 0x80 > tune.sid
"$PROGRAM" tune.sid 180 plain | cksum
