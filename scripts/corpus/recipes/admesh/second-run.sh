# Places a sound model for printing, and exports it.
awk -f "$HERE/ring.awk" >ring.stl
"$PROGRAM" -e --xy-mirror --x-rotate=90 --translate=0,0,0 --write-off=ring.off \
    --write-vrml=ring.wrl ring.stl | cksum
cksum ring.off ring.wrl
