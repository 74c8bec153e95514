# Data that repeats much, and data that is already compressed.
"$PROGRAM" "$DATA"/{languages.json,photo.jpg} "$SOURCE/testdata/geo.protodata" "$SOURCE/testdata/html" |
    grep -o 'bytes.*%'
