"""A client's end of Rubble's transport, from docs/transport.md. It takes no password or token."""

import hashlib
import os
import socket
import struct
import time

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

PING, ACK, MESSAGE, SEGMENT, PROBE, ECHO, CLOSE = range(7)
REASON_LEFT, REASON_MATCH_ENDED, REASON_SHUTTING_DOWN, REASON_TIMED_OUT = 1, 2, 3, 4
VERSION = 2
TIMEOUT_S = 10
WINDOW = 1024


class Closed(Exception):
    """The connection is over, or never began."""

    def __init__(self, reason: int, text: bytes = b"") -> None:
        super().__init__(f"closed with reason {reason} {text.decode(errors='replace')!r}")
        self.reason = reason


def digest(*parts: bytes) -> bytes:
    return hashlib.blake2b(b"".join(parts), digest_size=32).digest()


def seal(key: bytes, nonce: bytes, head: bytes, plain: bytes) -> bytes:
    return head + sodium.crypto_aead_chacha20poly1305_ietf_encrypt(plain, head, nonce, key)


def unseal(key: bytes, nonce: bytes, datagram: bytes, head_size: int) -> bytes | None:
    if len(datagram) < head_size + 16:
        return None
    try:
        return sodium.crypto_aead_chacha20poly1305_ietf_decrypt(
            datagram[head_size:], datagram[:head_size], nonce, key)
    except CryptoError:
        return None


def bytes16(data: bytes) -> bytes:
    return struct.pack("<H", len(data)) + data


def split16(data: bytes) -> tuple[bytes, bytes]:
    end = 2 + int.from_bytes(data[:2], "little")
    return data[2:end], data[end:]


class Channel:
    """Puts the segments of one reliable stream back into messages."""

    def __init__(self) -> None:
        self.early: dict[int, bytes] = {}
        self.offset = 0
        self.stream = bytearray()

    def add(self, offset: int, segment: bytes) -> list[bytes]:
        if offset >= self.offset:
            self.early[offset] = segment
        while self.offset in self.early:
            segment = self.early.pop(self.offset)
            self.stream += segment
            self.offset += len(segment)
        messages = []
        while len(self.stream) >= (end := 4 + int.from_bytes(self.stream[:4], "little")):
            messages.append(bytes(self.stream[4:end]))
            del self.stream[:end]
        return messages


class Connection:
    def __init__(self, host: str, port: int, room: str, hello: bytes) -> None:
        family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)[0]
        self.socket = socket.socket(family, kind)
        self.socket.connect(address)
        self.socket.settimeout(0.02)
        self.heard_at = time.monotonic()
        self.id, self.send_key, self.receive_key = self.shake_hands(room.encode(), hello)
        self.next_packet = 0
        self.sent_at = 0.0
        self.newest = -1
        self.seen = 0  # Bit i stands for packet `newest - i`.
        self.channels = (Channel(), Channel())
        self.sent_offset = 0
        self.unacknowledged: dict[bytes, list[int]] = {}  # A segment frame, and the packets that held it.

    def next_datagram(self) -> bytes:
        if time.monotonic() - self.heard_at > TIMEOUT_S:
            raise Closed(REASON_TIMED_OUT)
        try:
            return self.socket.recv(1200)
        except (TimeoutError, ConnectionRefusedError):
            return b""

    def ask(self, question: bytes, answer_type: int) -> bytes:
        while True:
            self.socket.send(question)
            again_at = time.monotonic() + 0.2
            while time.monotonic() < again_at:
                if (answer := self.next_datagram())[:1] == bytes([answer_type]):
                    return answer

    def shake_hands(self, room: bytes, hello: bytes) -> tuple[bytes, bytes, bytes]:
        offer = struct.pack("<HH", VERSION, VERSION) + os.urandom(16)
        challenge = b""
        while digest(offer, challenge[:93])[:16] != challenge[93:109]:
            challenge = self.ask(b"\1RBBL" + offer + bytes(231), 2)
        if challenge[1:3] != struct.pack("<H", VERSION):
            raise Closed(0, b"the server speaks another version")

        public, secret = sodium.crypto_kx_keypair()
        rx, tx = sodium.crypto_kx_client_session_keys(public, secret, challenge[9:41])
        head = b"\3" + offer + challenge[73:93] + public + bytes(32)
        transcript = digest(b"rubble handshake", challenge[1:93], head[1:])
        body = bytes(1 + 32) + bytes([len(room)]) + room + bytes16(b"") + bytes16(hello)
        answer = None
        while answer is None:
            reply = self.ask(seal(digest(tx, transcript), bytes(12), head, body), 4)
            answer = unseal(digest(rx, transcript), reply[1:13], reply, 13)
        if answer[0] == 0:
            raise Closed(answer[1], split16(answer[2:])[0])
        rx2, tx2 = sodium.crypto_kx_client_session_keys(public, secret, answer[5:37])
        return answer[1:5], digest(tx, tx2, bytes(32), transcript), digest(rx, rx2, bytes(32), transcript)

    def send_frames(self, frames: bytes) -> None:
        """Every packet also carries an ack, and whatever the server has yet to acknowledge."""
        if self.newest >= 0:
            frames += struct.pack("<BIBB", ACK, self.newest, 255, 128)
            frames += (self.seen >> 1).to_bytes(128, "little")
        for segment, packets in self.unacknowledged.items():
            frames += segment
            packets.append(self.next_packet)
        number = struct.pack("<I", self.next_packet)
        self.socket.send(seal(self.send_key, number + bytes(8), b"\5" + self.id + number, frames))
        self.next_packet += 1
        self.sent_at = time.monotonic()

    def send_unreliable(self, message: bytes) -> None:
        self.send_frames(bytes([MESSAGE]) + bytes16(message))

    def send_reliable(self, message: bytes) -> None:
        """Only for short messages, since each goes as one segment."""
        data = struct.pack("<I", len(message)) + message
        self.unacknowledged[struct.pack("<BBQ", SEGMENT, 0, self.sent_offset) + bytes16(data)] = []
        self.sent_offset += len(data)

    def close(self) -> None:
        for _ in range(3):
            self.send_frames(bytes([CLOSE, REASON_LEFT]) + bytes16(b""))

    def is_fresh(self, number: int) -> bool:
        if number > self.newest:
            self.seen = (self.seen << min(number - self.newest, WINDOW)) % (1 << WINDOW)
            self.newest = number
        if self.newest - number >= WINDOW or self.seen >> (self.newest - number) & 1:
            return False
        self.seen |= 1 << (self.newest - number)
        return True

    def note_ack(self, newest: int, bitmap: bytes) -> None:
        arrived = int.from_bytes(bitmap, "little") << 1 | 1
        for segment, packets in list(self.unacknowledged.items()):
            if any(packet <= newest and arrived >> (newest - packet) & 1 for packet in packets):
                del self.unacknowledged[segment]

    def receive(self) -> list[tuple[bool, bytes]]:
        """Waits a moment for messages, each of which comes with whether it was reliable. Raises Closed."""
        if time.monotonic() - self.sent_at > 0.03:
            self.send_frames(bytes([PING]))
        datagram = self.next_datagram()
        frames = unseal(self.receive_key, datagram[5:9] + bytes(8), datagram, 9)
        if frames is None or not self.is_fresh(int.from_bytes(datagram[5:9], "little")):
            return []
        self.heard_at = time.monotonic()
        messages = []
        while frames:
            kind, frames = frames[0], frames[1:]
            if kind == ACK:
                newest, _, size = struct.unpack_from("<IBB", frames)
                self.note_ack(newest, frames[6:6 + size])
                frames = frames[6 + size:]
            elif kind == MESSAGE:
                message, frames = split16(frames)
                messages.append((False, message))
            elif kind == SEGMENT:
                channel, offset = struct.unpack_from("<BQ", frames)
                segment, frames = split16(frames[9:])
                messages += [(True, message) for message in self.channels[channel].add(offset, segment)]
            elif kind == PROBE:
                self.send_frames(bytes([ECHO]) + frames[:8])
                frames = frames[8:]
            elif kind == CLOSE:
                self.send_frames(b"")
                raise Closed(frames[0], split16(frames[1:])[0])
        return messages
