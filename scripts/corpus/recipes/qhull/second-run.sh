# Triangulates a survey's points, which lie on a spiral.
awk 'BEGIN { print 2; print 25000
    for (i = 1; i <= 25000; i++) print sqrt(i) * cos(2.4 * i), sqrt(i) * sin(2.4 * i) }' |
    "$PROGRAM" d QJ i | cksum
