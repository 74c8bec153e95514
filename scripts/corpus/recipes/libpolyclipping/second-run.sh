# Merges the overlapping tracks of a circuit board, and takes one layer from another.
tracks() {
    awk -v s="$1" 'function draw(n) { s = s * 16807 % 2147483647; return s % n }
        BEGIN { for (i = 0; i < 2500; i++) {
            x = draw(900) * 10; y = draw(900) * 10; w = h = 20
            if (draw(2)) w += draw(60) * 10; else h += draw(60) * 10
            printf "%d, %d\n%d, %d\n%d, %d\n%d, %d\n\n", x, y, x + w, y, x + w, y + h, x, y + h } }'
}
tracks 1 >top
tracks 2 >bottom
"$PROGRAM" top bottom XOR NONZERO NONZERO 2
cksum solution.txt
