# Larger fits: the Watson, Chebyquad and Brown functions, with up to 40 unknowns.
fit() { printf '%5d%5d%5d%5d\n' "$@" 0 0 0 0 | "$PROGRAM" | cksum; }
for n in {10..31}; do fit 11 "$n" 31 3; done
for n in {12..40}; do fit 15 "$n" 60 2; done
for n in 20 30 40; do fit 16 "$n" "$n" 3; done
