# Serves the given zones and asks the queries of standard input.
. "$HERE/serve.sh"

ask() {
    # The server will not run as root, and its other user needs a place for its counts.
    local user=() counts=${STATICPROF_OUT:-.}
    [ "$(id -u)" != 0 ] || user=(-u nobody)
    mkdir -m 777 counts
    STATICPROF_OUT=$PWD/counts start "$PROGRAM" -n "${user[@]}" -b "127.0.0.1/$port" "$@"
    python3 "$HERE/query.py" "$port" | sort | uniq -c
    stop
    cp -r counts/. "$counts" --no-preserve=mode
}
