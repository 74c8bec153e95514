# A glider's section with a flap, repanelled, in inviscid flow at several flap angles.
cp "$SOURCE/runs/e387.dat" .
for angle in {-6..14..2}; do
    printf '%s\n' plop g '' 'load e387.dat' gdes "flap 0.75 0.02 $angle" exec '' ppar 'n 280' '' '' \
        oper 'mach 0.2' 'cl 0.8' 'cpwr pressures' '' quit | "$PROGRAM" >log
    cksum pressures
done
