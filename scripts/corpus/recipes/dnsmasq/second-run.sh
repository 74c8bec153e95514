# A list of blocked domains, with every query logged.
. "$HERE/serve.sh"
awk '/^[a-z]+$/ && NR % 10 == 0' "$DATA/words.txt" > names
sed 's|.*|address=/&.test/0.0.0.0|' names > blocked.conf
start "$PROGRAM" --no-daemon --conf-file=blocked.conf --no-resolv --no-hosts --log-facility=- \
    --listen-address=127.0.0.1 --bind-interfaces --port="$port" --local=/test/ --log-queries \
    --txt-record=about.test,blocked
awk '{ print "A ads.cdn." $0 ".test" } NR % 2 { print "A " $0 "-shop.test" }
    NR % 20 == 0 { print "TXT about.test" }' names | python3 "$HERE/query.py" "$port" | sort | uniq -c
stop
