# Waves in a box: indefinite matrices, on which the solvers converge slowly.
for shift in 0.3 0.5 0.8; do
    awk -v nx=14 -v ny=14 -v nz=14 -v shift=$shift -f "$HERE/grid.awk" | "$PROGRAM" | cksum
done
