# Counts the words of a text.
cat >count.tcl <<'END'
set counts {}
while {[gets stdin line] >= 0} {
    foreach word [split [string tolower $line]] {
        dict incr counts [string trim $word {.,;:!?"}]
    }
}
foreach word [lsort [dict keys $counts]] { puts "$word [dict get $counts $word]" }
END
"$PROGRAM" count.tcl <"$DATA/english.txt" | cksum
