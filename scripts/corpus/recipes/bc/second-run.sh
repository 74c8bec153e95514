# A script's sums of money: many short numbers.
awk 'BEGIN { print "scale = 4"
    for (i = 1; i <= 40000; i++) printf "t += %d.%02d * 1.19 / 12; t\n", i % 977, i % 100 }' |
    "$PROGRAM" | cksum
