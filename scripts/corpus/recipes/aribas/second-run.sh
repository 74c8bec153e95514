# A search with small integers and arrays.
cat "$SOURCE/examples/queens.ari" - > main.ari <<'END'
writeln(queens(10)).
END
"$PROGRAM" -b main.ari | cksum
