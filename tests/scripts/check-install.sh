#!/bin/bash
# Installs the committed tree outside the checkout in both ways, and with each plays a match and verifies it.
# usage: tests/scripts/check-install.sh [CMAKE_ARGUMENT...]
# 1. A clone of the checkout's file:// URL is built, and installed with `cmake --install`.
# 2. Its Debian packages are unpacked by dpkg into a root of their own, once apt has agreed that it could
#    meet their dependencies. check-image.sh has apt install them in full.
# The clone is deleted before anything is run. It needs `./run deps test`, and changes nothing on the machine.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "file://$root" clone
cmake -S clone -B clone/build -G Ninja -DRUBBLE_BUILD_TESTS=OFF "$@" >/dev/null
cmake --build clone/build -- --quiet
cmake --install clone/build --prefix from-clone >/dev/null
cpack --config clone/build/CPackConfig.cmake -B packages >/dev/null
rm -rf clone

apt-get install --simulate "$work"/packages/rubble-{server,client}_*.deb >/dev/null
if dpkg-deb --field packages/rubble-server_*.deb Depends | grep -iE 'libgl|libx11|sdl'; then
    echo "the server's package depends on a graphics library" >&2 && exit 1
fi
if dpkg-deb --field packages/rubble-client_*.deb Depends | grep -iE 'box2d|sdl'; then
    echo "the client's package depends on Box2D or SDL" >&2 && exit 1
fi
mkdir -p from-packages/var/lib/dpkg
PATH=$PATH:/usr/sbin:/sbin dpkg --root="$work/from-packages" --log=/dev/null --force-not-root \
    --unpack packages/*.deb >dpkg.log 2>&1 || { cat dpkg.log >&2 && exit 1; }

# usage: try PREFIX
try() {
    local game
    game=$(mktemp -d "$work/game.XXXX")
    "$root/tests/scripts/play-one-match.sh" "$1/bin" "$game/match.rubble" \
        "$1/share/rubble/examples/demo/demo.toml" --ticks 300
    cat >"$game/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.25)
project(game NONE)
find_package(Rubble 1 REQUIRED COMPONENTS server client)
enable_testing()
rubble_add_replay_test(match match.rubble)
END
    cmake -S "$game" -B "$game/build" -DCMAKE_PREFIX_PATH="$1" >/dev/null
    ctest --test-dir "$game/build" --no-tests=error --output-on-failure
}

try "$work/from-clone"
try "$work/from-packages/usr"
echo "Installed from a clone and from packages, Rubble played a match and verified it."
