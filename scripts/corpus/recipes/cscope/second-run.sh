# A session of queries of every kind on one index.
cp "$SOURCE"/src/*.[ch] .
"$PROGRAM" -b -k -c
for name in main build fprintf posterr myfopen crossref lookup dbputc search mymalloc; do
    printf "%s$name\n" 0 1 2 3 4 9
    echo "6$name *\\(.*(file|name)"
done | "$PROGRAM" -d -l | cksum
