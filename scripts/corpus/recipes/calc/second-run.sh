# Looks for Mersenne primes, and sums a series exactly.
"$PROGRAM" -q -p 'for (p = 3; p < 1300; p = nextprime(p)) {
    m = 2^p - 1; s = 4; for (i = 2; i < p; i++) s = (s^2 - 2) % m; if (s == 0) print p; }
    h = 0; for (i = 1; i < 4000; i++) h += 1 / i; print digits(num(h));'
