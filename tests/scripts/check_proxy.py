#!/usr/bin/python3
"""Runs the nginx set-up of docs/operating.md on loopback, and plays through it over TLS.

usage: tests/scripts/check_proxy.py FOLDER_OF_PROGRAMS
It needs Debian's nginx, openssl and python3-websockets, and changes nothing on the machine.
"""

import asyncio
import contextlib
import json
import re
import socket
import ssl
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import websockets.client

MANUAL = Path(__file__).resolve().parents[2] / "docs/operating.md"
FORGED = "192.0.2.1"


def expect(holds: bool, what: str) -> None:
    if not holds:
        raise AssertionError(what)
    print(f"ok: {what}")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def nginx_config(work: Path, port: int, web_port: str) -> str:
    """The manual's own text, with other ports and another certificate."""
    site = MANUAL.read_text().split("```nginx\n")[1].split("```")[0]
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{web_port}")
    site = site.replace("/etc/ssl/game", str(work))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {work}/{kind};" for kind in kinds)
    return f"daemon off; pid {work}/pid; events {{}} http {{ access_log off; {folders} {site} }}"


@contextlib.asynccontextmanager
async def running(*command: object) -> AsyncIterator[asyncio.subprocess.Process]:
    pipe = subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*map(str, command), stdout=pipe, stderr=pipe)
    try:
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.communicate()


async def logged(process: asyncio.subprocess.Process, pattern: str) -> str:
    log = ""
    while not (found := re.search(pattern, log)):
        line = await process.stderr.readline()
        if not line:
            raise AssertionError(f"no line matched {pattern}:\n{log}")
        log += line.decode()
    return found[1]


@contextlib.asynccontextmanager
async def player(programs: Path, url: str, address: str,
                 tls: ssl.SSLContext | None) -> AsyncIterator[asyncio.subprocess.Process]:
    """The stock client at `address`, with its datagrams on a WebSocket. It claims to be somewhere else."""
    loop = asyncio.get_running_loop()
    async with websockets.client.connect(url, ssl=tls, local_addr=(address, 0), close_timeout=1,
                                         extra_headers={"X-Forwarded-For": FORGED}) as link:
        with socket.socket(type=socket.SOCK_DGRAM) as udp:
            udp.bind(("127.0.0.1", 0))
            udp.setblocking(False)

            async def upwards() -> None:
                while True:
                    datagram, client = await loop.sock_recvfrom(udp, 2048)
                    udp.connect(client)
                    await link.send(datagram)

            async def downwards() -> None:
                async for datagram in link:
                    udp.send(datagram)

            relays = asyncio.gather(upwards(), downwards(), return_exceptions=True)
            async with running(programs / "rubble-client", f"127.0.0.1:{udp.getsockname()[1]}", "--headless",
                               "--bot", "--json") as client:
                yield client
            relays.cancel()
            await asyncio.gather(relays, return_exceptions=True)


def fetch(url: str, body: object = None, tls: ssl.SSLContext | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}),
                                         urllib.request.HTTPSHandler(context=tls))
    return opener.open(urllib.request.Request(url, data, {"Authorization": "Bearer sesame"}), timeout=30)


async def play(programs: Path, work: Path, server: asyncio.subprocess.Process) -> None:
    admin = "http://" + await logged(server, r"HTTP on (\S+)") + "/admin"
    web_port = await logged(server, r"web on \S+:(\d+)")
    port = free_port()
    (work / "nginx.conf").write_text(nginx_config(work, port, web_port) + "error_log stderr notice;")
    tls = ssl.create_default_context(cafile=work / "fullchain.pem")
    proxied = f"wss://127.0.0.1:{port}/play"

    async with running("/usr/sbin/nginx", "-e", "stderr", "-c", work / "nginx.conf") as nginx:
        await logged(nginx, "(start worker process)")
        page = fetch(f"https://127.0.0.1:{port}/", tls=tls)
        expect(page.read() == b"the page" and "wasm-unsafe-eval" in page.headers["Content-Security-Policy"],
               "the page comes over TLS, with its policy")

        fetch(f"{admin}/bans", {"address": "127.0.0.2"})
        async with player(programs, proxied, "127.0.0.2", tls) as banned:
            expect(await logged(banned, "(banned|joined)") == "banned", "a ban holds behind the proxy")

        async with (player(programs, proxied, "127.0.0.3", tls) as behind,
                    player(programs, f"ws://127.0.0.1:{web_port}/play", "127.0.0.4", None) as direct):
            for client in (behind, direct):
                await logged(client, "(joined)")
            await asyncio.sleep(3)
            addresses = re.findall(r'"address": ?"([\d.]+):', fetch(f"{admin}/rooms").read().decode())
            expect(sorted(addresses) == ["127.0.0.3", "127.0.0.4"], "only the proxy may name an address")
            server.terminate()
            ends = await asyncio.gather(*(process.communicate() for process in (server, behind, direct)))
            hashes = {json.loads(output)["hash"] for output, _ in ends}
            expect(len(hashes) == 1, "both players end with the server's state")


async def check(programs: Path, work: Path) -> None:
    (work / "page").mkdir()
    (work / "page/index.html").write_text("the page")
    (work / "admin.token").write_text("sesame")
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=game",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "fullchain.pem"],
                   cwd=work, check=True, capture_output=True)
    async with running(programs / "rubble-server", "--listen", "127.0.0.1:0", "--web", "127.0.0.1:0",
                       "--trusted-proxy", "127.0.0.1", "--web-dir", work / "page", "--http", ":0",
                       "--admin-token-file", work / "admin.token", "--json") as server:
        await asyncio.wait_for(play(programs, work, server), 120)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(check(Path(sys.argv[1]), Path(folder)))
