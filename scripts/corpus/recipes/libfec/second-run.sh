# An archive on a worn disc.
"$PROGRAM" disc 12 <"$DATA/mixed.tar" | cksum
