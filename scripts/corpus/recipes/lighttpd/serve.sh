# Sourced by the servers' workloads, whose folders link to it. Sets $port to a free one on 127.0.0.1.
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')

# Runs a command in the background, and waits for it to bind the port.
start() {
    "$@" > server.log 2>&1 &
    server=$!
    trap 'tail server.log >&2; kill $server' EXIT
    for _ in {1..600}; do
        ! grep -q ": 0100007F:$(printf %04X "$port") " /proc/net/{tcp,udp} || return 0
        kill -0 $server
        sleep 0.05
    done
    return 1
}

# The server must exit by itself to write its counts. The argument is its exit status, if not 0.
stop() {
    local status=0
    trap - EXIT
    kill $server
    wait $server || status=$?
    [ $status = "${1:-0}" ]
}

# Makes a web site of 200 small pages.
make_site() {
    mkdir -p site/pages site/files
    head -c 600000 "$DATA/english.txt" | split -b 3000 -d -a 3 --additional-suffix=.html - site/pages/
    cp "$DATA"/{logo.png,photo.jpg,drawing.svg,stocks.csv} site/files
    echo '<h1>Home</h1>' > site/index.html
}

# get PATH [OPTION...] makes one request for each expansion of curl's ranges and lists in PATH.
get() {
    curl -q -s --noproxy '*' --max-time 30 -w '%{http_code}\n' "${@:2}" "http://127.0.0.1:$port$1"
}
