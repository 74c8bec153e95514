# An album of enlarged photographs, with the usual settings.
djpeg -scale 2/1 "$DATA/photo.jpg" >large.ppm
for photo in {1..12}; do "$PROGRAM" -quality 85 large.ppm | cksum; done
