#!/bin/bash
# Boots a minimal Debian with the packages installed, and has its systemd run the unit. The container has a
# network of its own. It needs root, mmdebstrap and systemd-container.
# usage: tests/scripts/check-service.sh FOLDER_OF_PACKAGES
set -euo pipefail

fail() {
    echo "$1" >&2
    exit 1
}

# usage: await WHAT COMMAND...
await() {
    for _ in {1..200}; do
        "${@:2}" && return
        sleep 0.1
    done
    fail "gave up waiting for $1"
}

unit_has() {
    [ "$(systemctl show rubble-server --value --property "$1")" = "$2" ]
}

visit() {
    rubble-client 127.0.0.1 --headless --bot --seconds 2 "$@"
}

# It follows docs/installing.md.
check_inside() {
    trap 'journalctl --no-pager --unit rubble-server' EXIT
    install -D --mode 600 <(echo sesame) /etc/rubble/password
    install -D --mode 644 /dev/stdin /etc/systemd/system/rubble-server.service.d/override.conf <<'END'
[Service]
LoadCredential=password:/etc/rubble/password
Environment=RUBBLE_PASSWORD_FILE=%d/password
END
    # A level with rules, so that Lua runs under the unit's restrictions too.
    echo RUBBLE_LEVEL=/usr/share/rubble/examples/king/king.toml >/etc/default/rubble-server
    systemctl daemon-reload
    systemctl enable --now rubble-server
    await "its health" rubble-server --probe --http :8080
    [ "$(stat --format %u "/proc/$(systemctl show rubble-server --value --property MainPID)")" != 0 ] ||
        fail "it runs as root"
    [[ $(visit 2>&1) == *"needs a password"* ]] || fail "a client without the password was not told so"

    local key
    key=$(rubble-token public --server /var/lib/rubble/server.key)
    systemctl kill --signal KILL rubble-server
    await "a restart" unit_has NRestarts 1
    await "its health after a crash" rubble-server --probe --http :8080
    visit --password-file /etc/rubble/password --server-key "$key"
    systemctl stop rubble-server
    [[ $(journalctl --unit rubble-server) == *"resuming /var/lib/rubble/world.rubble"* ]] || fail "it lost its match"
    unit_has Result success || fail "it did not stop cleanly"
    rubble-replay verify "$(find /var/lib/rubble/recordings/ -name '*.rubble' | sort | tail -n 1)"

    echo RUBBLE_LEVEL=/missing.toml >/etc/default/rubble-server
    systemctl start rubble-server
    await "a bad level to stop it for good" unit_has ActiveState failed
    unit_has NRestarts 0 || fail "bad input made it restart"
    touch /passed
}

if [ "$1" = --inside ]; then
    check_inside
    exit
fi

packages=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
install_packages='apt-get -qq install --yes --no-install-recommends /mnt/rubble-*.deb >/dev/null'
mmdebstrap --quiet --variant=minbase --include=systemd,dbus --customize-hook="sync-in $packages /mnt" \
    --customize-hook="chroot \"\$1\" sh -c '$install_packages'" \
    bookworm "$work/root"
install "$0" "$work/root/check"
cat >"$work/root/etc/systemd/system/check.service" <<'END'
[Unit]
Requires=dbus.service
SuccessAction=poweroff
FailureAction=poweroff
[Service]
Type=oneshot
ExecStart=/check --inside
StandardOutput=file:/check.log
END
timeout 180 systemd-nspawn --quiet --directory "$work/root" --private-network --register=no --keep-unit \
    --link-journal=no --console=passive --boot -- --unit=check.service >"$work/boot.log" 2>&1 ||
    fail "$(cat "$work/boot.log")"
cat "$work/root/check.log"
[ -e "$work/root/passed" ] || fail "the unit failed its check"
echo "Under systemd, the server kept its key and its match over a crash, took a secret, stopped cleanly and recorded a match."
