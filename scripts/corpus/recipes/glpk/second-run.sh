# One linear program: shipping from 60 plants to 150 markets.
cat >shipping.mod <<'END'
set P := 1..60;
set M := 1..150;
var x{P, M} >= 0;
minimize cost: sum{p in P, m in M} (1 + (p * 37 + m * m * 11 + p * m) mod 101) * x[p, m];
s.t. supply{p in P}: sum{m in M} (1 + (p + m) mod 3 / 10) * x[p, m] <= 80 + p;
s.t. demand{m in M}: sum{p in P} x[p, m] >= 20 + m mod 30;
end;
END
"$PROGRAM" -m shipping.mod -o solution >log
cksum solution
