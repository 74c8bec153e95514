# Two-player problems, with long-distance resolution and a certificate.
for seed in 5 6 7; do
    awk -v seed=$seed -v blocks=2 -v size=50 -v clauses=330 -f "$HERE/formula.awk" >formula
    "$PROGRAM" --max-dec=50000 --qdo --dep-man=simple --traditional-qcdcl --long-dist-res \
        --no-qbce-dynamic formula || [[ $? == [12]0 ]]
done
