# Cubic graphs, and graphs of girth five, canonically labelled.
"$PROGRAM" -q -c -d3 -D3 -l 14 | cksum
"$PROGRAM" -q -t -f -l -s 12 | cksum
