#!/bin/bash
# Builds rubble-replay in several ways and verifies the golden recordings with each.
# Each leg also runs one pile with plain code and with each set of vector instructions. All must agree.
# usage: tests/scripts/determinism-matrix.sh [LEG...]
# The legs are gcc-release, gcc-debug, clang-release, clang-debug and arm64; without any, it runs them all.
# Each x86-64 leg verifies twice, the second time with glibc's FMA and AVX2 code masked.
# arm64 needs g++-aarch64-linux-gnu, qemu-user and dpkg-dev. It fetches Debian's arm64 libraries and Box2D's
# source into the work folder (MATRIX_DIR, or else build-matrix), and installs nothing.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
work=$(realpath -m "${MATRIX_DIR:-$root/build-matrix}")
goldens=("$root"/tests/golden/*.rubble)
arm_packages=(libstdc++-12-dev libasio-dev libcli11-dev libcurl4-openssl-dev libflatbuffers-dev libfmt-dev
    liblua5.4-dev libpugixml-dev libsndfile1-dev libsodium-dev libspdlog-dev libspng-dev libtomlplusplus-dev libxxhash-dev
    libboost1.81-dev libutfcpp-dev libzstd-dev nlohmann-json3-dev prometheus-cpp-dev zlib1g-dev)

# usage: build LEG CMAKE_ARGUMENT...
build() {
    local folder=$work/$1
    shift
    cmake -S "$root" -B "$folder" -G Ninja -DRUBBLE_BUILD_CLIENT=OFF -DRUBBLE_BUILD_TESTS=OFF "$@" >/dev/null
    cmake --build "$folder" --target rubble-replay pile-bits -- --quiet
}

# usage: verify TITLE COMMAND...
verify() {
    echo "== $1"
    if ! "${@:2}" verify "${goldens[@]}" | tee "$work/verdicts" || grep -q 'the hashes do not' "$work/verdicts"; then
        failed+=("$1")
    fi
}

# usage: compare_piles TITLE COMMAND...
compare_piles() {
    echo "== $1"
    local hash
    if ! hash=$("${@:2}") || [ "$hash" != "${first_pile_hash:=$hash}" ]; then failed+=("$1"); fi
}

# usage: native_leg LEG C_COMPILER CXX_COMPILER BUILD_TYPE
native_leg() {
    build "$1" -DCMAKE_C_COMPILER="$2" -DCMAKE_CXX_COMPILER="$3" -DCMAKE_BUILD_TYPE="$4"
    verify "$1" "$work/$1/bin/rubble-replay"
    verify "$1, FMA masked" env GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2 "$work/$1/bin/rubble-replay"
    compare_piles "$1, instruction sets" "$work/$1/bin/pile-bits"
}

# An apt with lists and a cache of its own, which believes that it is on an empty arm64 machine.
arm_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1 \
        -o Dir::State="$work/apt" -o Dir::State::status="$work/apt/status" -o Dir::Cache="$work/apt" \
        -o Dir::Etc::SourceList="$work/apt/sources.list" -o Dir::Etc::SourceParts=- "$@"
}

fetch_arm_parts() {
    mkdir -p "$work"/apt/{lists,archives}/partial "$work/sysroot.partial"
    touch "$work/apt/status"
    printf '%s http://deb.debian.org/debian bookworm main\n' deb deb-src >"$work/apt/sources.list"
    arm_apt update
    arm_apt install --yes --download-only --no-install-recommends "${arm_packages[@]}"
    (cd "$work" && arm_apt source box2d)
    for package in "$work"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$work/sysroot.partial"; done
    # Links to absolute paths would lead out of the sysroot.
    find "$work/sysroot.partial" -lname '/*' -print0 | while IFS= read -r -d '' link; do
        ln -sfnr "$work/sysroot.partial$(readlink "$link")" "$link"
    done
    mv "$work/sysroot.partial" "$work/sysroot"
}

arm_leg() {
    local sysroot=$work/sysroot
    [ -d "$sysroot" ] || fetch_arm_parts
    PKG_CONFIG_SYSROOT_DIR=$sysroot \
        PKG_CONFIG_LIBDIR=$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig:$sysroot/usr/share/pkgconfig \
        build arm64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_SYSROOT="$sysroot" \
        -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
        -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER \
        -DRUBBLE_BOX2D_SOURCE="$(echo "$work"/box2d-*/)"
    verify arm64 qemu-aarch64 -L "$sysroot" "$work/arm64/bin/rubble-replay"
    compare_piles "arm64, instruction sets" qemu-aarch64 -L "$sysroot" "$work/arm64/bin/pile-bits"
}

[ $# -gt 0 ] || set -- gcc-release gcc-debug clang-release clang-debug arm64
failed=()
for leg in "$@"; do
    case $leg in
        gcc-release) native_leg "$leg" gcc g++ Release ;;
        gcc-debug) native_leg "$leg" gcc g++ Debug ;;
        clang-release) native_leg "$leg" clang-16 clang++-16 Release ;;
        clang-debug) native_leg "$leg" clang-16 clang++-16 Debug ;;
        arm64) arm_leg ;;
        *) echo "there is no leg \"$leg\"" >&2 && exit 2 ;;
    esac
done
if [ ${#failed[@]} -gt 0 ]; then
    printf 'FAILED: %s\n' "${failed[@]}"
    exit 1
fi
echo "${#goldens[@]} recordings matched in: $*"
