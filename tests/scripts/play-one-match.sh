#!/bin/bash
# Has a server and some bots play a level on loopback, and verifies the recording.
# usage: play-one-match.sh FOLDER_OF_PROGRAMS RECORDING SERVER_ARGUMENT...
# The match must end by itself, so give it ticks.
set -euo pipefail

bin=$1
recording=$2
shift 2
log=$(mktemp)
trap 'jobs -pr | xargs -r kill; rm "$log"' EXIT

"$bin/rubble-server" "$@" --listen 127.0.0.1:0 --record "$recording" 2>"$log" &
server=$!
until address=$(grep -oP 'listening on \K\S+:\d+' "$log"); do
    kill -0 "$server" 2>/dev/null || { cat "$log" >&2 && exit 1; }
    sleep 0.05
done
bots=()
for name in ann bob cy; do
    "$bin/rubble-client" "$address" --name "$name" --headless --bot &
    bots+=($!)
done
for process in "${bots[@]}" "$server"; do wait "$process"; done
"$bin/rubble-replay" verify "$recording"
