# Compacts the coordinates of a map.
awk 'BEGIN {
    print "{\"type\": \"MultiPoint\", \"coordinates\": ["
    for (i = 0; i < 120000; i++) printf "  [%.6f, %.6f, %d],\n", i / 1301, -i / 977, i % 800
    print "  [0, 0, 0]]}"
}' | HASHSEED=1 JSON_COMPACT=1 JSON_REAL_PRECISION=8 STRIP=1 "$PROGRAM" --env | cksum
