# A large scan, with the default settings.
djpeg -grayscale -scale 2/1 "$DATA/photo.jpg" >scan.pgm
for threshold in 0.{2..8}; do "$PROGRAM" -s -k $threshold <scan.pgm | cksum; done
