# Two long lists that differ much.
awk 'NR % 5' "$DATA/words.txt" >old
awk 'NR % 7 { print NR % 11 ? $0 : $0 "s" }' "$DATA/words.txt" >new
touch -d 2020-01-01 old new
for format in --normal -u -c; do { "$PROGRAM" $format old new || [ $? = 1 ]; } | cksum; done
