# Responses in chunks.
awk 'BEGIN { RS = "\n%\n"; FS = "\n" } {
    printf "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nTransfer-Encoding: chunked\r\n\r\n"
    for (i = 1; i <= NF; i++) printf "%x\r\n%s\n\r\n", length($i) + 1, $i
    printf "0\r\n\r\nHTTP/1.1 304 Not Modified\r\nContent-Length: 0\r\n\r\n"
}' "$DATA/english.txt" > some
for copy in {1..20}; do cat some; done > responses
for copy in {1..4}; do "$PROGRAM" -r responses | cksum; done
