# Recursion and floating point.
cp -r "$SOURCE/fth/." .
"$PROGRAM" -i system.fth > /dev/null
cat > main.fth <<'END'
: fib ( n -- f ) dup 2 < if exit then dup 1- recurse swap 2 - recurse + ;
: sines ( n -- ) 0e 0 do i s>d d>f 1000e f/ fsin fdup f* f+ loop f. ;
: gcd { a b -- g } begin b while a b mod b -> a -> b repeat a ;
: coprime ( n -- count ) 0 swap 1 do i 360 gcd 1 = - loop ;
29 fib . 300000 sines 60000 coprime . cr
END
"$PROGRAM" -q main.fth | tail -n 2
