# Writes a story with the given number of rooms, each described by one of the input's sayings.
BEGIN {
    RS = "\n%\n"
    print "Serial \"000101\"; Attribute visited; Global score; Global here;"
    print "Class Room with visits 0;"
    print "[ Main; here = room1; while (here) here = here.leave(random(4)); ];"
}
NR <= rooms {
    gsub(/[^A-Za-z0-9,.?' ]+/, " ")
    printf "Room room%d \"Room %d\" with name 'r%d' 'room', description \"%s\",\n", NR, NR, NR, $0
    printf "  leave [ way i; if (self hasnt visited) { give self visited; score = score + %d; }\n", NR % 9
    printf "    for (i = 0 : i < way : i++) print (name) self, \" again.^\";\n"
    printf "    switch (way) { 1: return room%d; 2, 3: return room%d; }\n", NR % rooms + 1, NR * 7 % rooms + 1
    print "    return ++self.visits < 5 && score > 10; ];"
}
