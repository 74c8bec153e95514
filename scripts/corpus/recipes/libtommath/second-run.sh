"$PROGRAM" root 12000 | cksum
