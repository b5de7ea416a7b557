#!/usr/bin/env python3
"""Watches a Rubble match with no help from Rubble's library, and prints what it sees as lines of JSON.

    flatc --python -o generated schema/view.fbs schema/wire.fbs
    PYTHONPATH=generated python3 examples/clients/spectator/spectator.py HOST:PORT [ROOM]
"""

import importlib
import json
import sys
import time
from collections.abc import Iterator
from typing import Any

from transport import REASON_MATCH_ENDED, REASON_SHUTTING_DOWN, Closed, Connection

flatbuffers: Any = importlib.import_module("flatbuffers")


def schema(name: str) -> Any:
    """The module that flatc made for a type."""
    return importlib.import_module(f"rubble.fb.{name}")


def read(name: str, data: bytes, root: int | None = None) -> Any:
    table = getattr(schema(name), name)()
    table.Init(data, int.from_bytes(data[:4], "little") if root is None else root)
    return table


def write(builder: Any, name: str, **fields: Any) -> Any:
    module = schema(name)
    module.Start(builder)
    for field, value in fields.items():
        getattr(module, f"Add{field}")(builder, value)
    return module.End(builder)


def finish(builder: Any, root: Any) -> bytes:
    builder.Finish(root)
    return bytes(builder.Output())


def items(table: Any, field: str) -> list[Any]:
    return [getattr(table, field)(i) for i in range(getattr(table, f"{field}Length")())]


def text(data: bytes | None) -> str:
    return (data or b"").decode(errors="replace")


def name_in(enum: str, number: int) -> str | None:
    return next((name for name, value in vars(getattr(schema(enum), enum)).items() if value == number), None)


def varints(data: list[int]) -> Iterator[int]:
    value = shift = 0
    for byte in data:
        value |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            yield value
            value = shift = 0


def entities(view: Any, table: Any) -> Iterator[tuple[int, dict[str, int]]]:
    """The number and the fields of each entity that a View has of a KindTable's kind."""
    names = [text(field.Name()) for field in items(table, "Fields")]
    for rows in items(view, "Entities"):
        if rows.Kind() != table.Kind():
            continue
        numbers = varints(items(rows, "Rows"))
        for number in numbers:
            values = [next(numbers) for _ in range(next(numbers))]
            signed = [value >> 1 ^ -(value & 1) for value in values]
            yield number, dict.fromkeys(names, 0) | dict(zip(names, signed))


def report(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


class Spectator:
    def __init__(self, host: str, port: int, room: str) -> None:
        builder = flatbuffers.Builder()
        hello = write(builder, "Hello", Name=builder.CreateString("python"), Spectate=True)
        self.connection = Connection(host, port, room, finish(builder, hello))
        self.epoch: int | None = None
        self.edit_count = 0
        self.names: dict[int, str] = {}
        self.tables: dict[str, Any] = {}
        self.groups: dict[tuple[int, int], tuple[int, Any]] = {}  # The newest tick and bodies of each.
        self.reported_at = 0.0

    def on_update(self, update: Any) -> None:
        self.edit_count = update.Changes().EditCount()
        for slot in items(update, "LeftSlots"):
            self.names.pop(slot, None)
        for character in items(update.Changes(), "Characters"):
            self.names[character.Slot()] = text(character.Name())
        for event in items(update, "Events"):
            report(tick=event.Tick(), event=name_in("EventType", event.Type()), player=text(event.Player()),
                   x=event.X(), y=event.Y(), text=text(event.Text()))

    def on_reliable(self, data: bytes) -> None:
        message = read("ServerMessage", data)
        kind = name_in("ServerBody", message.BodyType())
        if kind is None:
            return
        body = read(kind, data, message.Body().Pos)
        if kind == "LevelOffer":
            # A client that draws would unpack body.Setup() here, and the Ground that follows MatchStart.
            self.epoch = None
            builder = flatbuffers.Builder()
            ready = write(builder, "ClientMessage", BodyType=schema("ClientBody").ClientBody.Ready,
                          Body=write(builder, "Ready"))
            self.connection.send_reliable(finish(builder, ready))
        elif kind == "MatchStart":
            self.epoch, self.names, self.groups = body.Epoch(), {}, {}
            self.tables = {text(table.Name()): table for table in items(body, "Tables")}
            self.on_update(body.Status())
        elif kind == "Update":
            self.on_update(body)
        elif kind == "Final":
            self.report_bodies([body.View()], tick=body.View().Tick(), hash=f"{body.Hash():016x}")

    def on_snapshot(self, snapshot: Any) -> None:
        if snapshot.Epoch() != self.epoch:
            return
        for group in items(snapshot, "Groups"):
            key = (group.Kind(), group.Index())
            if snapshot.Tick() > self.groups.get(key, (-1, None))[0]:
                self.groups[key] = (snapshot.Tick(), read("View", bytes(items(group, "Bodies"))))

    def report_bodies(self, views: list[Any], **fields: Any) -> None:
        bodies = dict(entity for view in views for entity in entities(view, self.tables["characters"]))
        report(**fields, edits=self.edit_count,
               characters={name: [bodies[slot]["x"], bodies[slot]["y"]]
                           for slot, name in self.names.items() if slot in bodies},
               blocks=sum(burst.BlocksLength() for view in views for burst in items(view, "Bursts")))

    def watch(self) -> None:
        while True:
            for reliable, data in self.connection.receive():
                if reliable:
                    self.on_reliable(data)
                else:
                    self.on_snapshot(read("Snapshot", data))
            if self.epoch is None or time.monotonic() - self.reported_at < 0.5:
                continue
            self.reported_at = time.monotonic()
            builder = flatbuffers.Builder()
            inputs = write(builder, "Inputs", Epoch=self.epoch, EditCount=self.edit_count)
            self.connection.send_unreliable(finish(builder, inputs))
            if self.groups:
                ticks, views = zip(*self.groups.values())
                self.report_bodies(list(views), tick=max(ticks))


def main() -> int:
    if len(sys.argv) not in (2, 3) or not sys.argv[1].rpartition(":")[2].isdigit():
        print(__doc__, file=sys.stderr)
        return 2
    host, _, port = sys.argv[1].rpartition(":")
    try:
        spectator = Spectator(host.strip("[]"), int(port), "".join(sys.argv[2:]))
        try:
            spectator.watch()
        except KeyboardInterrupt:
            spectator.connection.close()
    except (Closed, OSError) as error:
        print(error, file=sys.stderr)
        orderly = isinstance(error, Closed) and error.reason in (REASON_MATCH_ENDED, REASON_SHUTTING_DOWN)
        return 0 if orderly else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
