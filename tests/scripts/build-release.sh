#!/bin/bash
# Builds the last release from git, as ./run builds today's code. What is built already is kept.
# usage: build-release.sh FOLDER [TARGET...]
# The source goes in FOLDER, and the programs in FOLDER/build/bin.
set -euo pipefail

commit=ef073a9
folder=$(realpath -m "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

if [[ $(cat "$folder/commit" 2>/dev/null) != "$commit" ]]; then
    mkdir -p "$folder"
    git archive "$commit" | tar -x -m -C "$folder"
    echo "$commit" >"$folder/commit"
fi
cmake -S "$folder" -B "$folder/build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DRUBBLE_BUILD_TESTS=OFF \
    -DCMAKE_PROJECT_rubble_INCLUDE="$PWD/tests/bench/timer/timer.cmake" >&2
ninja -C "$folder/build" -j "$(nproc)" "${@:2}" >&2
