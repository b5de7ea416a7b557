#!/bin/bash
# What check-windows.sh and check-godot.sh share. Their argument is an ordinary build's folder.
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "${1:-$root/build}")
work=$(mktemp -d)
trap 'jobs -pr | xargs -r kill; rm -rf "$work"' EXIT
cd "$work" || exit

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# usage: refresh PORT [TARGET...]
# Brings build-PORT up to date, or skips the test if there is none.
refresh() {
    if [[ ! -f $root/build-$1/build.ninja ]]; then
        echo "Skipped: this needs ./run $1 first."
        exit 77
    fi
    cmake --build "$root/build-$1" --target all "${@:2}" -- --quiet
}

# usage: serve ARGUMENT...
# Starts a server on loopback, and sets `port`.
serve() {
    : >server.log
    "$build/bin/rubble-server" "$@" --listen 127.0.0.1:0 2>>server.log &
    server=$!
    until port=$(grep -oP 'listening on \S+:\K\d+' server.log); do
        kill -0 "$server" 2>/dev/null || fail "$(cat server.log)"
        sleep 0.05
    done
    export port
}

stop_serving() {
    kill -INT "$server"
    wait "$server"
}
