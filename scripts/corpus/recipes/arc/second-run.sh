# Packs sources once by squashing, then tests and unpacks them often.
cp "$SOURCE"/*.c .
cp "$DATA/languages.xml" table.xml
"$PROGRAM" aq sources.arc ./*.c table.xml > /dev/null
for copy in {1..12}; do
    "$PROGRAM" t sources.arc | tail -n 1
    "$PROGRAM" p sources.arc | cksum
done
