# Turns a fortune file into YAML documents that use every style of scalar and collection.
function start() {
    if (count % 50 == 0)
        print "---\ndefaults: &defaults {language: en, rated: true}  # shared\nsayings:"
    count++
    printf "  - number: %d\n    settings: *defaults\n    tags: [a%d, 'b %d', \"c\\t\"]\n", \
        count, count % 7, count % 11
    printf "    text: %s\n      Saying\n", count % 3 ? "|" : ">-"
}
BEGIN { start() }
/^%$/ { start(); next }
{ gsub(/[^ -~]/, " "); sub(/ +$/, ""); print "      " $0 }
