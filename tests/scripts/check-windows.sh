#!/bin/bash
# Runs the Windows build of the client library under Wine, against a server of this machine's.
# usage: tests/scripts/check-windows.sh [BUILD_FOLDER]      after ./run windows and ./run test
set -euo pipefail
# shellcheck source=tests/scripts/ports.sh
source "$(dirname "$0")/ports.sh"
refresh windows digger library_probe

cp "$root"/build-windows/{bin/rubble_client.dll,test-bin/*.exe} .
export WINEPREFIX=$root/build-windows/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
windows() {
    timeout 300 wine "$@" | tr -d '\r'
}
wineboot --init >wineboot.log 2>&1 || fail "$(cat wineboot.log)"

echo "The DLL exports what the header declares, and needs only Windows' own"
x86_64-w64-mingw32-objdump -p rubble_client.dll >headers
diff <(grep -oP '^RUBBLE_API [^(]*\Krubble_\w+' "$root/client/library/rubble_client.h" | sort) \
    <(grep -oP '^\s+\[ *\d+\] \K\S+$' headers | sort)
if grep 'DLL Name' headers | grep -viE ' (advapi32|kernel32|msvcrt|ws2_32)\.dll'; then fail "it needs more"; fi

echo "The C example plays, and says goodbye"
serve
windows digger.exe "localhost:$port" 3 >events
for event in fired carved; do grep -q "$event" events || fail "no $event event: $(cat events)"; done
timeout 60 sh -c "until grep -q 'digger.* left' server.log; do sleep 0.1; done"
if grep 'timed out' server.log; then fail "its goodbye was not heard"; fi
stop_serving

echo "Names, passwords and chat are UTF-8"
echo "sésame 開け" >password
serve --password-file password
windows library_probe.exe >said <<END
join|127.0.0.1:$port|Zoë Жук 岩|sésame 開け
join|127.0.0.1:$port|ann|sesame
END
grep -qx 'Zoë Жук 岩 says Zoë Жук 岩' said || fail "$(cat said)"
grep -q password said || fail "a wrong password was not refused: $(cat said)"
stop_serving

echo "Recordings at UTF-8 paths end in the same state as on Linux"
mkdir "Zoë 岩"
for recording in "$root"/tests/golden/*.rubble; do cp "$recording" "Zoë 岩/запись $(basename "$recording")"; done
printf 'open|%s\n' "Zoë 岩"/*.rubble >orders
"$build/test-bin/library_probe" <orders >states
[[ $(grep -c '"characters"' states) == $(wc -l <orders) ]] || fail "$(cat states)"
windows library_probe.exe <orders | cmp - states
windows library_probe.exe <<<"open|Zoë 岩/нет.rubble" | grep '^Zoë 岩/нет.rubble: cannot read it' ||
    fail "the error does not name the file"
