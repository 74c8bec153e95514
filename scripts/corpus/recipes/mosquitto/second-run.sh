# Many clients under an access list, with acknowledged messages that are retained and saved.
. "$HERE/serve.sh"
printf '%s\n' 'pattern read private/%c/#' 'topic read alarms/#' 'topic readwrite house/#' > access
printf '%s\n' "listener $port 127.0.0.1" "user $(id -un)" 'allow_anonymous true' \
    'set_tcp_nodelay true' 'acl_file access' 'persistence true' > broker.conf
start "$PROGRAM" -c broker.conf
python3 "$HERE/client.py" "$port" 100 6000 1
stop
