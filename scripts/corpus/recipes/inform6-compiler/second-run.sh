# A larger story for Glulx, whose text is Huffman-coded, with unused routines left out.
awk -v rooms=3000 -f "$HERE/story.awk" "$DATA/english.txt" > story.inf
for copy in 1 2; do "$PROGRAM" -G -w '$OMIT_UNUSED_ROUTINES=1' story.inf story.ulx > /dev/null; done
cksum < story.ulx
