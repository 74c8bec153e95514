# Solves hard puzzles.
for copy in {1..10}; do
    for puzzle in 8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.. \
        1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..; do
        { echo '% puzzle'; fold -w 9 <<< $puzzle; } > board
        "$PROGRAM" -v board | cksum
    done
done
