#!/usr/bin/env bash
# Plays the whole-game test over many seeds, each in a process of its own so that a crash costs only that seed.
# It lists what failed and the slowest seeds. Each failure leaves its log and its scenario in BUILD_FOLDER/whole-game.
#
# usage: [JOBS=N] whole-game.sh BUILD_FOLDER FIRST_SEED LAST_SEED [GTEST_FLAG...]
#   --gtest_filter='*Invariants*' leaves out the clients, the recording and the checkpoints, which cost most.
set -euo pipefail

build=$(realpath "$1")
first=$2
last=$3
shift 3
rm -rf "$build/whole-game"
mkdir "$build/whole-game"
cd "$build/whole-game"
touch failures slowest

play_seed() {
    local seed=$1 status=0
    shift
    RUBBLE_SEEDS=$seed timeout 600 ../test-bin/whole_game_tests "$@" >"$seed.log" 2>&1 || status=$?
    grep ' ms for tick ' "$seed.log" >>slowest || true
    if ((status == 0)); then
        rm "$seed.log"
    else
        grep -m1 "^seed $seed breaks" "$seed.log" >>failures || echo "seed $seed ends with status $status" >>failures
    fi
}
export -f play_seed

seq "$first" "$last" | xargs -P "${JOBS:-$(nproc)}" -I SEED bash -c 'play_seed "$@"' play_seed SEED "$@"

echo "The slowest ticks, in CPU time:"
sort -rn slowest | sed -n 1,10p
sort -n -k2 failures
echo "$(wc -l <failures) of $((last - first + 1)) seeds failed."
[[ ! -s failures ]]
