#!/bin/bash
# Records the golden matches again, from tests/golden/sources, after simulation_revision has been raised.
# It also adds the sample of a new format version, and takes today's schemas as the released ones.
# usage: tests/scripts/make-goldens.sh [--unreleased] [FOLDER_OF_PROGRAMS]
# It refuses if results changed and the revision did not, or if a schema broke its released copy.
# --unreleased skips both checks and remakes the newest format sample: for what no user has had yet.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
unreleased=false
if [ "${1:-}" = --unreleased ]; then
    unreleased=true
    shift
fi
bin=$(realpath "${1:-$root/build/bin}")
cd "$root/tests/golden"
fresh=$(mktemp -d)
trap 'rm -r "$fresh"' EXIT

refuse_silent_changes() {
    local verdicts
    verdicts=$("$bin/rubble-replay" verify ./*.rubble || true)
    if grep -e ': diverged' -e ': made with physics fingerprint' <<<"$verdicts"; then
        echo "Results have changed: raise simulation_revision in common/world/match_setup.h first." >&2
        exit 1
    fi
    for released in schemas/*.fbs; do flatc --conform "$released" "$root/schema/${released##*/}"; done
}

add_format_sample() {
    local version
    version=$("$bin/rubble-replay" info "$fresh/seesaws.rubble" | awk '/^format version/ { print $3 }')
    local sample=formats/version-$version
    if $unreleased || [ ! -e "$sample.rubble" ]; then
        "$bin/rubble-replay" run sources/weapons.toml --ticks 60 --record "$sample.rubble" --overwrite --json \
            >"$sample.json"
    fi
}

$unreleased || refuse_silent_changes
for source in sources/*.toml; do
    name=$(basename "$source" .toml)
    [ "$name" = networked ] || "$bin/rubble-replay" run "$source" --record "$fresh/$name.rubble"
done
"$root/tests/scripts/play-one-match.sh" "$bin" "$fresh/networked.rubble" sources/networked.toml
"$bin/rubble-replay" verify "$fresh"/*.rubble
add_format_sample
cp "$fresh"/*.rubble .
cp "$root"/schema/*.fbs schemas/
