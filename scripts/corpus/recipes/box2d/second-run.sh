# Chains swing down while fast balls fly through them.
awk 'BEGIN { for (c = 0; c < 4; c++) for (i = 0; i < 20; i++)
        print i ? "link" : "pin", 22 * c - 45 + i, 25, 0, 0
    for (i = 0; i < 30; i++) print "bullet", -55, 1 + 1.2 * i, 90, -i }' | "$PROGRAM" 900 | cksum
