# Tests archives in older formats.
for file in {lharc113/long.lzh,larc333/long.lzs,pmarc2/long.pma,pmarc124/pm1_long.pma}{,,} \
    lengths/lh1-2m.lzh; do
    "$PROGRAM" t "$SOURCE/test/archives/$file" | cksum
done
