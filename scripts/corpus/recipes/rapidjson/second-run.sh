# Checks numeric readings against ranges and alternatives.
cat > schema.json <<'END'
{"type": "array", "items": {"type": "object", "required": ["id", "values"], "properties": {
    "id": {"type": "integer", "minimum": 0},
    "state": {"enum": ["ok", "late"]},
    "values": {"type": "array", "maxItems": 8,
               "items": {"anyOf": [{"type": "number", "maximum": 1e6}, {"type": "null"}]}}}}}
END
awk 'BEGIN {
    print "["
    for (i = 0; i < 60000; i++)
        printf "{\"id\":%d,\"state\":\"%s\",\"values\":[%.4f,%e,%d,null]},\n",
            i, i % 9 ? "ok" : "late", i / 7, i * 0.013, i % 100
    print "{\"id\":0,\"values\":[]}]"
}' | "$PROGRAM" schema.json
