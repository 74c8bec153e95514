# A programmer looks for names in a source tree.
cd "$SOURCE"
for name in xmalloc TODO 'struct stat' EXIT_FAILURE 'mb_.*len' '^main'; do
    "$PROGRAM" -rn "$name" lib src tests m4 doc gnulib-tests | sort | cksum
    "$PROGRAM" -rli "$name" lib src po | sort | cksum
done
