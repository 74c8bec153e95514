# A close view of a small protein, without shadows.
cp /usr/share/EMBOSS/test/data/structure/1cs4.ent 2hhb.pdb
sed 's/^12\.0/14.0/; s/^zrot/xrot/; s/^1,0.0023/0,0.0023/' "$SOURCE/2hhb.inp" | "$PROGRAM" >log
cksum 2hhb.pnm
