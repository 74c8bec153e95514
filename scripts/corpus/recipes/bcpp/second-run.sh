# Unindented headers, given tabs and braces on the same line.
for copy in {1..60}; do sed 's/^[ \t]*//' "$SOURCE"/code/*.h; done > input.h
"$PROGRAM" -fnc "$SOURCE/indent.cfg" -t -i 8 -bcl -ylcnc -fi input.h -fo output.h > /dev/null
cksum < output.h
