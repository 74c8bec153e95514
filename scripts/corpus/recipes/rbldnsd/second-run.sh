# A list of domains, and one of networks.
. "$HERE/zones.sh"
awk '/^[a-z]+$/ && NR % 2 { print "." $0 ".example" }' "$DATA/words.txt" > domains
awk 'BEGIN { for (i = 0; i < 20000; i++) print "10." int(i / 100) "." i % 100 * 2 ".0/" 23 + i % 6 }' > networks
awk '/^[a-z]+$/ && NR % 11 == 0 {
    print "A mail." $0 ".example.domains.test"
    print "A 9." NR % 256 "." NR % 199 ".10.networks.test"
}' "$DATA/words.txt" > queries
ask domains.test:dnset:domains networks.test:ip4trie:networks < queries
