# Pictures for a web site, in three sizes.
djpeg -scale 2/1 "$DATA/photo.jpg" >large.ppm
for width in 1024 640 200; do
    "$PROGRAM" -quiet -q 80 -resize $width 0 large.ppm -o $width.webp
done
cksum ./*.webp
