#!/usr/bin/env bash
# Runs each libFuzzer target from its seeds, as many at once as there are cores. What they find is kept in
# BUILD_FOLDER/fuzz, where the corpus also grows from run to run.
#
# usage: fuzz.sh BUILD_FOLDER [LIBFUZZER_FLAG...]
#   The folder is a Clang build with -DRUBBLE_FUZZ=ON -DRUBBLE_SANITIZE=address,undefined.
#   Without flags, each target runs for ten minutes.
set -euo pipefail

build=$(realpath "$1")
shift
(($# > 0)) || set -- -max_total_time=600
cd "$(dirname "${BASH_SOURCE[0]}")/../fuzz"

fuzz_one() {
    local name=$1 work=$build/fuzz/$1
    shift
    mkdir -p "$work/corpus"
    if "$build/test-bin/${name}_fuzzer" -seed=1 -timeout=60 -rss_limit_mb=4096 -artifact_prefix="$work/" "$@" \
        "$work/corpus" "seeds/$name" >"$work/log" 2>&1; then
        echo "$name: $(grep '^Done' "$work/log")"
    else
        tail -n 60 "$work/log"
        echo "$name: FAILED; the input is in $work"
        return 1
    fi
}
export -f fuzz_one
export build

printf '%s\n' ./*_fuzzer.cpp | sed 's|^\./||; s|_fuzzer\.cpp$||' |
    xargs -P "$(nproc)" -I NAME bash -c 'fuzz_one "$@"' fuzz_one NAME "$@"
