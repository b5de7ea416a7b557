#!/bin/bash
# Records each scenario in tests/golden/sources that has no golden recording yet, and a sample recording and save
# of a new format version. It then takes today's schemas as the released ones. No recording is replaced:
# to make one again, delete it first.
# usage: tests/scripts/make-goldens.sh [FOLDER_OF_PROGRAMS]
# It refuses if a recording no longer verifies bit for bit, or if a schema broke its released copy.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
bin=$(realpath "${1:-$root/build/bin}")
cd "$root/tests/golden"
fresh=$(mktemp -d)
trap 'rm -r "$fresh"' EXIT

if compgen -G '*.rubble' >/dev/null &&
    { ! "$bin/rubble-replay" verify ./*.rubble >"$fresh/verdicts" || grep -q 'the hashes do not' "$fresh/verdicts"; }; then
    cat "$fresh/verdicts" >&2
    echo "Old matches have changed: see docs/determinism.md." >&2
    exit 1
fi
for released in schemas/*.fbs; do flatc --conform "$released" "$root/schema/${released##*/}"; done

for source in sources/*.toml; do
    name=$(basename "$source" .toml)
    [ ! -e "$name.rubble" ] || continue
    if [ "$name" = networked ]; then
        "$root/tests/scripts/play-one-match.sh" "$bin" "$fresh/$name.rubble" "$source"
    else
        "$bin/rubble-replay" run "$source" --record "$fresh/$name.rubble"
    fi
    "$bin/rubble-replay" verify "$fresh/$name.rubble"
    cp "$fresh/$name.rubble" .
done

"$bin/rubble-replay" run sources/game.toml --ticks 60 --checkpoint-every 0.75 --record "$fresh/version.rubble" \
    --json >"$fresh/version.json"
"$bin/rubble-server" formats/save.toml --ticks 60 --listen 127.0.0.1:0 --save "$fresh/save.rubble" \
    --json >"$fresh/save.json"
version=$("$bin/rubble-replay" info "$fresh/version.rubble" | awk '/^format version/ { print $3 }')
for kind in version save; do
    [ ! -e "formats/$kind-$version.rubble" ] || continue
    cp "$fresh/$kind.rubble" "formats/$kind-$version.rubble"
    cp "$fresh/$kind.json" "formats/$kind-$version.json"
done
cp "$root"/schema/*.fbs schemas/
