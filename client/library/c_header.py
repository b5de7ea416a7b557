"""Reads the structs, enums and functions of a C header, for the scripts that make bindings from it."""
import re
from typing import NamedTuple

# C has only int32_t for these. A name alone is of any struct.
FLAGS = set("""alive animated carve climbing control drawn fire foreground front grounded has_shot_sprite
    has_sprite hitscan inner jump muted on_rope out_of_sight over_button round_over selectable sending smooth
    spectate standard text_field touch typing visible AddedZone.climb Zone.climb""".split())


class Field(NamedTuple):
    """Or a parameter. Its type has no `const`."""
    c_type: str
    name: str
    note: str = ""


class Function(NamedTuple):
    result: str
    name: str
    parameters: list[Field]


def is_flag(struct: str, field: Field) -> bool:
    return field.c_type == "int32_t" and bool({field.name, f"{struct}.{field.name}"} & FLAGS)


def without_comments(header: str) -> str:
    return re.sub(r"/\*.*?\*/", "", header, flags=re.S)


def structs(header: str) -> dict[str, list[Field]]:
    """By their names without `Rubble`."""
    declaration = r"^ +(?:const )?(\w+\*?) ([\w, ]+);(?: +/\* (.*?) \*/)?"
    return {name: [Field(c_type, field, note) for c_type, fields, note in re.findall(declaration, body, re.M)
                   for field in fields.split(", ")]
            for name, body in re.findall(r"typedef struct Rubble(\w+) \{(.*?)\n\}", header, re.S)}


def enums(header: str) -> dict[str, dict[str, int]]:
    """RUBBLE_SHAPE_BOX of RubbleShapeKind is BOX of ShapeKind."""
    found = {}
    for name, body in re.findall(r"enum Rubble(\w+) \{([^}]*)\}", without_comments(header)):
        prefix = re.findall(r"[A-Z][a-z]*", name)[0].upper()
        values = re.findall(rf"RUBBLE_(?:{prefix}_)?(\w+)(?:\s*=\s*(\d+))?", body)
        found[name] = {word: int(number or place) for place, (word, number) in enumerate(values)}
    return found


def functions(header: str) -> list[Function]:
    """By their names without `rubble_`."""
    declared = re.findall(r"^RUBBLE_API (?:const )?(\w+\*?)\s+rubble_(\w+)\(([^)]*)\)",
                          without_comments(header), re.M)
    return [Function(result, name, [Field(*pair) for pair in re.findall(r"(\w+\*?) (\w+)(?:,|$)", listed)])
            for result, name, listed in declared]
