# Transforms of pictures, whole and in tiles of awkward sizes.
tail -c 921600 "$DATA/photo.ppm" | perl -0777 -ne 'print pack "(f x4)*", unpack "C*", $_' >pixels
for size in 600,512 63,77 30,26,34; do
    "$PROGRAM" -n $size pixels | "$PROGRAM" -i -n $size | cksum
done
