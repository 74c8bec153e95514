# A deep analysis of one opening.
cp "$SOURCE/data/fmax.ini" .
printf '%s\n' xboard 'memory 16' new 'st 9000' 'sd 6' force e2e4 c7c5 g1f3 d7d6 go quit |
    "$PROGRAM" | grep '^move'
