#!/bin/bash
# Builds docker/Dockerfile with no registry and no daemon, and runs it. It needs root, mmdebstrap, buildah
# and micromamba.
# usage: tests/scripts/check-image.sh [--bots]
# It checks that the server is not root and has no graphics library, that its health check tells a live server
# from none, and that the match it records verifies. With --bots, that image is built too, and joins.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'jobs -pr | xargs -r kill; wait; rm -rf --one-file-system "$work"' EXIT
export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker

builder() {
    buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs "$@"
}

fail() {
    echo "$1" >&2
    exit 1
}

# usage: container_of TARGET
container_of() {
    builder bud --pull-never --file "$root/docker/Dockerfile" --target "$1" --tag "rubble-$1" "$root" >&2
    builder from --pull-never "rubble-$1"
}

base=$(builder from scratch)
mmdebstrap --quiet --variant=minbase bookworm "$work/base.tar"
builder add --quiet "$base" "$work/base.tar" /
builder commit --quiet --rm "$base" debian:bookworm-slim
mamba=$(builder from scratch)
builder add --quiet "$mamba" "$(command -v micromamba)" /bin/micromamba
builder commit --quiet --rm "$mamba" mambaorg/micromamba:2

server=$(container_of server)
[ "${1:-}" != --bots ] || bots=$(container_of bots)
[ "$(builder run "$server" id -u)" != 0 ] || fail "the server runs as root"
builder run "$server" test -f /usr/share/rubble/web/index.html || fail "the image has no page"
packages=$(builder run "$server" dpkg-query --show)
! grep -iE '^lib(gl[0-9fvx]|x11|wayland|sdl)' <<<"$packages" || fail "the image has graphics libraries"

# Under chroot isolation the container shares this machine's ports, so it takes free ones.
builder run --env RUBBLE_HTTP=:0 "$server" rubble-server --listen 127.0.0.1:0 --ticks 1800 --record match.rubble \
    2>"$work/log" &
until address=$(grep -soP 'listening on \K\S+:\d+' "$work/log") && http=$(grep -oP 'HTTP on \K\S+:\d+' "$work/log"); do
    kill -0 $! 2>/dev/null || fail "$(cat "$work/log")"
    sleep 0.1
done
builder run --env RUBBLE_HTTP="$http" "$server" rubble-server --probe || fail "a live server is not healthy"
[ -z "${bots:-}" ] || builder run "$bots" rubble-client --headless --bot "$address" --seconds 3
wait $!
! builder run --env RUBBLE_HTTP="$http" "$server" rubble-server --probe || fail "a server that has ended is healthy"
builder run "$server" rubble-replay verify match.rubble
echo "The image is $(builder images --format '{{.Size}}' rubble-server), and ran a match that verifies."
