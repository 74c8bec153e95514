# Wide, centred capitals that are kerned and not smushed.
awk 'NR % 6 == 0' "$DATA/words.txt" |
    "$PROGRAM" -d "$SOURCE/fonts" -f slant -C upper -k -c -w 200 | cksum
