#!/bin/bash
# Has Godot check the addon's scripts, play the demo against a real server, and draw a recording.
# usage: tests/scripts/check-godot.sh [BUILD_FOLDER]      after ./run godot and ./run test
# The pictures that it takes are left in build-godot/pictures.
set -euo pipefail
# shellcheck source=tests/scripts/ports.sh
source "$(dirname "$0")/ports.sh"
refresh godot

program=$(grep -oP '^RUBBLE_GODOT:FILEPATH=\K.*' "$root/build-godot/CMakeCache.txt")
pictures=$root/build-godot/pictures
mkdir -p project "$pictures"
cp "$root"/examples/clients/godot/* "$root"/tests/ports/*.gd "$root/tests/golden/rules.rubble" project
cmake --install "$root/build-godot" --component godot --prefix project >/dev/null
export XDG_CONFIG_HOME=$work XDG_DATA_HOME=$work XDG_CACHE_HOME=$work

# usage: godot none|xvfb ARGUMENT...
# Godot goes on after a script's error, so its output is checked too.
godot() {
    local command=("$program" --headless) status=0
    [[ $1 == none ]] || command=(xvfb-run --auto-servernum --server-args='-screen 0 1280x720x24' "$program")
    timeout 300 "${command[@]}" --audio-driver Dummy --path project "${@:2}" >godot.log 2>&1 || status=$?
    if ((status != 0)) || grep -qE 'ERROR|leaked' godot.log; then fail "$(cat godot.log)"; fi
}

echo "Every script compiles, with each warning and each untyped declaration as an error"
"$root/client/godot/import-project" "$program" project
godot none --script strict_warnings.gd
(cd project && find . -name '*.gd') | while read -r script; do godot none --check-only --script "$script"; done
(($(wc -l <project/main.gd) < 100)) || fail "the demo has 100 lines or more"

"$build/bin/rubble-replay" run "$root/examples/siege/test-tower.toml" --record "project/осада.rubble" >/dev/null
"$build/bin/rubble-client" "project/осада.rubble" --headless --tick 300 --seconds 0 --json >project/last_state.json
"$build/bin/rubble-client" "project/осада.rubble" --headless --tick 200 --seconds 0 --bare --screenshot "$pictures/bare.png"
for screen in none xvfb; do
    echo "The demo plays a match, and a recording plays (screen: $screen)"
    serve "$root/tests/ports/demo.toml" --seed 1
    godot "$screen" --script demo_test.gd -- "127.0.0.1:$port" "Zoë" "$pictures"
    stop_serving
    godot "$screen" --script recording_test.gd -- "$pictures/bare.png" "$pictures"
done
grep 'pixels differ' godot.log
