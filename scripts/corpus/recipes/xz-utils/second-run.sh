# A source archive with the default settings, unpacked by several users.
cat "$SOURCE"/src/{xz,liblzma/*}/*.c "$SOURCE"/po/de.po | "$PROGRAM" >source.xz
for user in {1..8}; do "$PROGRAM" -dc source.xz | cksum; done
