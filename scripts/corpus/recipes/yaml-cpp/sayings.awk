# Turns a fortune file into a YAML document that uses every style of scalar and collection.
function start() {
    count++
    printf "  - number: !!int %d\n    settings: *defaults\n    tags: [a%d, 'b %d', \"c\\t\"]\n", \
        count, count % 7, count % 11
    printf "    text: %s\n      Saying\n", count % 3 ? "|" : ">-"
}
BEGIN { print "---\ndefaults: &defaults {language: en, note: ~}  # shared\nsayings:"; start() }
/^%$/ { start(); next }
{ gsub(/[^ -~]/, " "); sub(/ +$/, ""); print "      " $0 }
