# Minifies a log of numeric records.
awk 'BEGIN {
    for (i = 0; i < 150000; i++)
        printf "{ \"t\": %d, \"ok\": %s, \"at\": [%.5f, %.5f], \"note\": \"a\\/b\\n\\u00e9\" }\n",
            i, i % 7 ? "true" : "null", i * 0.0137, -i / 977
}' | "$PROGRAM" -s -m -u -e | cksum
