# An ending, searched deeper.
printf '%s\n' xboard new easy 'st 3600' 'sd 6' force 'setboard 8/5pk1/6p1/3R4/7P/r4PK1/8/8 w - - 0 1' go go quit > game
"$PROGRAM" --norc --source game | grep '^move'
