#!/bin/bash
# Plays a recording in the Godot demo, with no screen, and prints the mean CPU time of a frame in ms.
# usage: godot-times.sh RECORDING FIRST_TICK LAST_TICK      after ./run godot
set -euo pipefail

here=$(dirname "$(realpath "$0")")
build=$here/../../build-godot
program=$(grep -oP '^RUBBLE_GODOT:FILEPATH=\K.*' "$build/CMakeCache.txt")
exec "$program" --headless --fixed-fps 60 --path "$build/demo" --script "$here/godot_times.gd" -- "$@"
