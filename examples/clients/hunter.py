#!/usr/bin/python3
"""A bot that plays through librubble_client: it chases the nearest player or enemy and shoots at it.

    python3 hunter.py localhost:7777 --seconds 10
"""

import argparse
import ctypes
import math
import sys
import time
from ctypes import c_char_p, c_double, c_float, c_int32, c_size_t, c_uint32, c_void_p
from typing import TypeVar

PLAYING, ENDED, FAILED = 2, 4, 5
ENEMY = 2
SHOOTING_DISTANCE_PX = 120


# Each struct is passed with its size, so it may stop after the last field that is needed.
class Options(ctypes.Structure):
    _fields_ = [("address", c_char_p), ("name", c_char_p)]


class Status(ctypes.Structure):
    _fields_ = [("message", c_char_p), ("name", c_char_p), ("time_ticks", c_double), ("last_tick", c_uint32),
                ("generation", c_uint32), ("state", c_int32), ("slot", c_int32)]


class Input(ctypes.Structure):
    _fields_ = [("move", c_int32), ("jump", c_int32), ("fire", c_int32), ("carve", c_int32),
                ("weapon", c_int32), ("aim_degrees", c_float)]


class Character(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("x", c_float), ("y", c_float), ("aim_degrees", c_float),
                ("slot", c_int32), ("team", c_int32), ("score", c_int32), ("deaths", c_int32),
                ("alive", c_int32)]


class Body(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("id", c_uint32), ("kind", c_int32), ("x", c_float), ("y", c_float)]


class Event(ctypes.Structure):
    _fields_ = [("type", c_char_p), ("player", c_char_p), ("by", c_char_p), ("text", c_char_p)]


Item = TypeVar("Item", bound=ctypes.Structure)


class Client:
    def __init__(self, library: str, address: str) -> None:
        self.library = ctypes.CDLL(library)
        self.library.rubble_connect.restype = c_void_p
        self.library.rubble_last_error.restype = c_char_p
        options = Options(address.encode(), b"hunter")
        size = c_size_t(ctypes.sizeof(options))
        self.handle = c_void_p(self.library.rubble_connect(ctypes.byref(options), size))
        if not self.handle:
            sys.exit(self.library.rubble_last_error().decode())

    def call(self, name: str, *arguments: object) -> int:
        result = int(self.library[f"rubble_{name}"](self.handle, *arguments))
        if result < 0:
            sys.exit(self.library.rubble_last_error().decode())
        return result

    def exchange(self, name: str, struct: Item) -> Item:
        self.call(name, ctypes.byref(struct), c_size_t(ctypes.sizeof(struct)))
        return struct

    def get(self, name: str, kind: type[Item]) -> list[Item]:
        size = c_size_t(ctypes.sizeof(kind))
        items = (kind * self.call(f"get_{name}", None, c_size_t(0), size))()
        self.call(f"get_{name}", items, c_size_t(len(items)), size)
        return list(items)

    def close(self) -> None:
        self.library.rubble_close(self.handle)


def choose_input(client: Client, slot: int, frame: int) -> Input:
    living = [character for character in client.get("characters", Character) if character.alive]
    me = next((character for character in living if character.slot == slot), None)
    if me is None:
        return Input()
    prey = [(c.x, c.y) for c in living if c is not me and (c.team == 0 or c.team != me.team)]
    prey += [(body.x, body.y) for body in client.get("bodies", Body) if body.kind == ENEMY]
    if not prey:
        return Input()
    here = (me.x, me.y)
    x, y = min(prey, key=lambda place: math.dist(place, here))
    far = abs(x - me.x) > SHOOTING_DISTANCE_PX
    return Input(move=int(math.copysign(far, x - me.x)), jump=far and frame % 45 == 0, fire=True,
                 aim_degrees=round(math.degrees(math.atan2(y - me.y, x - me.x))))


def main() -> None:
    parser = argparse.ArgumentParser(description="Chases and shoots the nearest player or enemy.")
    parser.add_argument("address", help="HOST:PORT")
    parser.add_argument("--seconds", type=float, default=math.inf)
    parser.add_argument("--library", default="librubble_client.so.1")
    arguments = parser.parse_args()

    client = Client(arguments.library, arguments.address)
    frame = 0
    try:
        while frame < arguments.seconds * 60 and (state := client.call("poll")) != ENDED:
            status = client.exchange("get_status", Status())
            if state == FAILED:
                sys.exit(status.message.decode())
            for event in client.get("events", Event):
                if event.type in (b"hit", b"death") and event.by == status.name:
                    print(event.type.decode(), repr((event.player or event.text).decode()), flush=True)
            if state == PLAYING:
                client.exchange("set_input", choose_input(client, status.slot, frame))
                frame += 1
            time.sleep(1 / 60)
    except KeyboardInterrupt:
        pass
    finally:
        client.close()


if __name__ == "__main__":
    main()
