# Optimizes an animation that pans across a picture.
djpeg -gif -colors 64 "$DATA/photo.jpg" >photo.gif
for x in {0..90..10}; do
    "$PROGRAM" --crop "$x,50+300x300" photo.gif -o "frame$x.gif"
done
"$PROGRAM" -O3 -d 5 frame*.gif | cksum
