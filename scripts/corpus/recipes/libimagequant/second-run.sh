# Thumbnails with few colours, made with the greatest care and without dither.
for scale in 3/4 1/2 3/8 1/4; do
    djpeg -scale $scale "$DATA/photo.jpg" | "$PROGRAM" 16 1 0 | cksum
done
