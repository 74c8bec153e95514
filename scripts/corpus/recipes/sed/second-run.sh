# Renames things in source files, in place.
cp "$SOURCE"/lib/*.[ch] .
"$PROGRAM" -i -e 's/size_t/length_type/g' -e 's/[ \t]*$//' -e '/^# *include/s/</"/' ./*.[ch]
"$PROGRAM" 's/"name"/"title"/' "$DATA"/{languages,regions}.json ./*.[ch] | cksum
