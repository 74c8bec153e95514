# Formulas about trees.
for name in html ab1 ab2; do "$PROGRAM" -q "$SOURCE/Examples/$name.mona" | cksum; done
