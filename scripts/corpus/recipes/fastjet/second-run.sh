# Clean events with few particles.
for event in single-ee-event boosted_top_event HZ-event-Hmass115 single-event; do
    awk '!/^#/ { print $1, $2, $3, $4 }' "$SOURCE/example/data/$event.dat" | "$PROGRAM" | cksum
done
