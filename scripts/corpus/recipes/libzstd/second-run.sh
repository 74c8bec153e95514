# A release, packed once at the highest ordinary level.
cat "$SOURCE"/lib/{common,decompress}/*.[ch] | "$PROGRAM" -q -19 >release.zst
"$PROGRAM" -dc release.zst | cksum
