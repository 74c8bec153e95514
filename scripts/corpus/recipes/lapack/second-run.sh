# A regression with many more observations than unknowns.
echo fit 6000 150 | "$PROGRAM"
