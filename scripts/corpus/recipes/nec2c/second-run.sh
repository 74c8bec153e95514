# A loaded vertical with radials, close to real ground.
cat >vertical.nec <<END
CE
GW 1 10 0 0 0.5 9 0 0.5 0.001
GR 1 4
GW 9 16 0 0 0.5 0 0 8 0.01
GE 1
GN 2 0 0 0 13 0.005
LD 0 9 8 8 2 4E-6 0
EX 0 9 1 0 1 0
FR 0 9 0 0 7 0.025
RP 0 10 1 1000 0 0 10 0
NE 0 4 1 3 2 1 1 3 0 2
EN
END
"$PROGRAM" -i vertical.nec -o out
grep -vi 'time\|msec' out | cksum
