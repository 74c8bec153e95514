# Big numbers and sorting.
export S9FES_LIBRARY_PATH=$SOURCE:$SOURCE/lib
cp "$SOURCE/s9.scm" .
cat > main.scm <<'END'
(load-from-library "mergesort.scm")
(define (factorial n) (if (zero? n) 1 (* n (factorial (- n 1)))))
(define (numbers n x) (if (zero? n) '() (cons x (numbers (- n 1) (modulo (* x 75) 65537)))))
(display (quotient (factorial 300) (factorial 150)))
(display (map sqrt '(2 3 5 7)))
(display (mergesort < (numbers 6000 1)))
END
"$PROGRAM" -i - -f main.scm | cksum
