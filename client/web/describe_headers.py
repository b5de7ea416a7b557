"""Writes what JavaScript needs to know of the C headers, so that each field is declared once.

usage: describe_headers.py FOLDER HEADER...

FOLDER gets exports.json for the linker, and structs.ts with each function's and struct's type and each
struct's layout in 32-bit WebAssembly.
"""
import json
import re
import sys
from pathlib import Path

SCALARS = {"uint8_t": 1, "int32_t": 4, "uint32_t": 4, "float": 4, "double": 8, "int64_t": 8,
           "uint64_t": 8}
TYPES = {"int64_t": "number | bigint", "uint64_t": "bigint",
         "text": "string", "flag": "boolean", "outline": "Point[]"}
# C has only int32_t for these.
FLAGS = set("""alive animated carve climbing drawn fire front grounded has_shot_sprite
    has_sprite hitscan jump on_rope out_of_sight round_over selectable sending spectate visible
    Zone.climb AddedZone.climb foreground touch text_field muted standard typing over_button smooth
    control inner""".split())
ENUMS = {"Status.state": "State", "Body.kind": "BodyKind", "Joint.kind": "JointKind",
         "Value.kind": "ValueKind", "Layer.role": "Role", "Shape.kind": "ShapeKind",
         "DeviceEvent.kind": "DeviceEventKind"}
# The DOM has these already.
RENAMED = {"Event": "MatchEvent", "Gamepad": "GamepadState"}


def camel(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def kind_of(struct: str, field: str, c_type: str) -> str:
    if c_type.endswith("*"):
        return {"char*": "text", "RubblePoint*": "outline"}.get(c_type, "uint32_t")
    if c_type == "int32_t" and {field, f"{struct}.{field}"} & FLAGS:
        return "flag"
    return ENUMS.get(f"{struct}.{field}", c_type.removeprefix("Rubble"))


def describe_struct(name: str, body: str, shapes: dict[str, tuple[int, int]]) -> tuple[str, str]:
    """Returns its interface and its layout, and adds its size and alignment to `shapes`."""
    members, fields, end, widest = "", [], 0, 1
    for c_type, names, note in re.findall(r"(\w+\*?) ([\w, ]+);(?: +/\* (.*?) \*/)?", body):
        for field in names.split(", "):
            kind = kind_of(name, field, c_type)
            size, alignment = shapes.get(kind, (4, 4))
            offset = -(-end // alignment) * alignment
            end, widest = offset + size, max(widest, alignment)
            fields.append([camel(field), kind, offset])
            if field != "outline_count":
                members += f"  /** {note} */\n" if note else ""
                members += f"  {camel(field)}: {TYPES.get(kind, 'number' if kind in SCALARS else kind)};\n"
    shapes[name] = (-(-end // widest) * widest, widest)
    return (f"export interface {RENAMED.get(name, name)} {{\n{members}}}\n",
            f"  {name}: {json.dumps({'size': shapes[name][0], 'fields': fields})},\n")


def main(folder: Path, headers: str) -> None:
    shapes = {name: (size, size) for name, size in SCALARS.items()}
    structs = re.findall(r"typedef struct Rubble(\w+) \{(.*?)\n\}", headers, re.S)
    described = [describe_struct(name, body, shapes) for name, body in structs]
    bare = re.sub(r"/\*.*?\*/", "", headers, flags=re.S)
    enums = {name: [value.lower() for value in re.findall(r"RUBBLE_(?:SHAPE_)?(\w+)", body)]
             for name, body in re.findall(r"enum Rubble(\w+) \{([^=}]*)\}", bare)}
    calls = re.findall(r"^RUBBLE_API [^(]*?(rubble_\w+)\(", bare, re.M)
    # These need sockets or files.
    calls = [f"_{call}" for call in calls if call not in ("rubble_connect", "rubble_open_recording")]
    calls += ["_malloc", "_free"]

    text = "// Made by describe_headers.py.\n" + "".join(interface for interface, _ in described)
    for name, values in enums.items():
        text += f"export type {name} = {' | '.join(map(json.dumps, values))};\n"
    text += "export interface Structs {\n"
    text += "".join(f"  {name}: {RENAMED.get(name, name)};\n" for name, _ in structs) + "}\n"
    text += f"export type Call = {' | '.join(map(json.dumps, calls))};\n"
    text += f"export const enums: Record<string, string[]> = {json.dumps(enums)};\n"
    text += "export const layouts: Record<string, {size: number, fields: [string, string, number][]}> = {\n"
    text += "".join(layout for _, layout in described) + "};\n"
    (folder / "structs.ts").write_text(text)
    (folder / "exports.json").write_text(json.dumps(calls))


main(Path(sys.argv[1]), "".join(Path(path).read_text() for path in sys.argv[2:]))
