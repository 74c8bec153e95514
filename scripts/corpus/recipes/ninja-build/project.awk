# Writes the manifests and the empty sources of a project of many libraries.
BEGIN {
    top = "build.ninja"
    print "builddir = out\nflags = -O2 -Wall\npool linker\n  depth = 1" > top
    print "rule cc\n  command = echo $out: $in common.h >$out.d && echo $flags >$out" > top
    print "  depfile = $out.d\n  deps = gcc\n  description = CC $out" > top
    print "rule link\n  command = cat $out.rsp >$out\n  pool = linker\n  restat = 1" > top
    print "  rspfile = $out.rsp\n  rspfile_content = $in_newline" > top
    printf "" > "common.h"
    for (part = 0; part < 150; part++) {
        file = "part" part ".ninja"
        print "subninja " file > top
        print "# Library " part "\nflags = ${flags} -DPART=" part " -Iinclude/part" part > file
        objects = ""
        for (i = 0; i < 10 + part * 7 % 40; i++) {
            source = "unit" (part * 13 + i * 7) % 400 ".c"
            printf "" > source
            close(source)
            object = "$builddir/part" part (i % 9 ? "/" : "/sub/../odd$ ") i ".o"
            print "build " object ": cc " source (i % 4 ? "" : " | common.h") > file
            if (i % 5 == 0) print "  flags = $flags -fPIC" > file
            objects = objects " $\n    " object
        }
        after = part ? " || part" int(part / 2) " part" int(part / 3) : ""
        print "build out/lib" part ".a: link" objects after > file
        print "build part" part ": phony out/lib" part ".a" > file
        close(file)
    }
}
