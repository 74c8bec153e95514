echo 'rosenbrock 120 17' | "$PROGRAM"
