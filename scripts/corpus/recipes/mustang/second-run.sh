# Two chains of haemoglobin, which are five times as long as a zinc finger.
for chain in A B; do
    grep "^ATOM.\{17\}$chain" /usr/share/EMBOSS/test/data/structure/2hhb.ent >$chain.pdb
done
"$PROGRAM" -i A.pdb B.pdb -o globins -F msf -s OFF >log
grep -v 'MSF\|Check' globins.msf | cksum
