# A web site's static files, at the default quality.
head -c 200000 "$DATA/regions.json" >regions.json
cp "$SOURCE"/README.md "$SOURCE"/c/dec/decode.c .
"$PROGRAM" regions.json README.md decode.c
cksum ./*.br
