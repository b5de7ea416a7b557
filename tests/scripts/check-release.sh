#!/bin/bash
# Builds the last release from git, and has its real programs and today's play together on loopback.
# usage: check-release.sh FOLDER_OF_TODAYS_PROGRAMS
# It needs jq, and some minutes to build. RELEASE_FOLDER names a release that is built already.
set -euo pipefail

today=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$(mktemp -d)
trap 'jobs -pr | xargs -r kill; rm -rf "$work"' EXIT

release=${RELEASE_FOLDER:-$PWD/build/release}
[[ -n ${RELEASE_FOLDER:-} ]] || tests/scripts/build-release.sh "$release"
old=$release/build/bin

fail() {
    echo "check-release: $*" >&2
    exit 1
}

# usage: serve FOLDER_OF_PROGRAMS [ARGUMENT...]
serve() {
    : >"$work/server.log"
    "$1/rubble-server" "$release/tests/golden/sources/networked.toml" "${@:2}" --listen 127.0.0.1:0 --json \
        >"$work/server.json" 2>"$work/server.log" &
    server=$!
    until address=$(grep -oP 'listening on \K\S+:\d+' "$work/server.log"); do
        kill -0 "$server" 2>/dev/null || fail "the server did not start: $(cat "$work/server.log")"
        sleep 0.05
    done
}

# usage: expect_same_end WHO FILE KEY...
expect_same_end() {
    local key
    for key in "${@:3}"; do
        [[ $(tail -n 1 "$2" | jq -ec "$key") == "$(jq -ec "$key" "$work/server.json")" ]] ||
            fail "$1 ended with another $key than the server"
    done
    echo "ok: $1"
}

# usage: play_example WHO FOLDER_OF_THE_LIBRARY
play_example() {
    LD_LIBRARY_PATH=$2 "$work/digger" "$address" 4 | grep -c carved >/dev/null || fail "$1 did not dig"
    echo "ok: $1"
}

whole_state=(.hash .terrain .tiles .debris '[.characters[] | [.player, .x, .y, .health]]')
cc "$release/examples/clients/c/digger.c" -I "$release/client/library" -L "$release/build/lib" -lrubble_client \
    -o "$work/digger"
flatc --python -o "$work/generated" "$release/schema/view.fbs" "$release/schema/wire.fbs"

serve "$today"
"$old/rubble-client" "$address" --name ann --headless --bot --json >"$work/client.json" &
client=$!
# The release's Python spectator speaks protocol 1.
PYTHONPATH=$work/generated /usr/bin/python3 -B "$release/examples/clients/spectator/spectator.py" "$address" \
    2>"$work/spectator.log" && fail "a client of protocol 1 joined"
grep -q upgrade "$work/spectator.log" || fail "protocol 1 was not told to upgrade: $(cat "$work/spectator.log")"
echo "ok: a client of protocol 1 is told to upgrade"
play_example "the release's C example and library, on today's server" "$release/build/lib"
for process in "$client" "$server"; do wait "$process"; done
expect_same_end "the release's client, on today's server" "$work/client.json" "${whole_state[@]}"

serve "$old" --record "$work/old.rubble"
"$today/rubble-client" "$address" --name ann --headless --bot --json >"$work/client.json" &
client=$!
play_example "the release's C example with today's library, on the release's server" "$today/../lib"
for process in "$client" "$server"; do wait "$process"; done
expect_same_end "today's client, on the release's server" "$work/client.json" "${whole_state[@]}"
"$today/rubble-replay" info "$work/old.rubble" >/dev/null
echo "ok: today's rubble-replay reads the release's recording"
