"""Makes Godot's bindings from the C header, so that each field, value and function is declared once.

usage: make_bindings.py FOLDER HEADER

FOLDER gets bindings.cpp, with a method of RubbleCore for each function, and enums.gd. A struct is a
dictionary whose keys are its fields. What a function writes to `out` is the method's result.
"""
import sys
from pathlib import Path

import c_header
from c_header import Field, Function

# Godot's type for each of C's.
TYPES = {"int32_t": "integer", "uint32_t": "integer", "float": "real", "double": "real", "char*": "string",
         "RubbleRect*": "rect2i", "uint8_t*": "bytes"}
# These are values of Godot's own, or are converted in methods.cpp.
NOT_DICTIONARIES = {"Point", "Rect", "Color", "Figure", "Picture", "SoundClip", "Value"}
# The first three are in methods.cpp. Godot reads files and carries datagrams by itself.
LEFT_OUT = {"close", "paint", "read_ground", "open_recording", "connect_carried", "put_datagram",
            "take_datagram", "leave"}
# Those that begin with an underscore are for rubble_client.gd alone.
RENAMED = {"version": "get_version", "last_error": "get_last_error", "state_json": "get_state_json",
           "get_layer_figures": "get_layer_meshes", "get_body_figures": "get_body_meshes",
           "get_debris": "get_debris_meshes", "get_sprites": "get_sprite_meshes",
           **{name: f"_{name}"
              for name in "connect open_recording_bytes poll set_input set_focus send seek".split()}}
# Any other int32_t tells only of success.
GIVE_NUMBERS = {"poll", "put_device_event"}


def dictionary_of(struct: str, fields: list[Field]) -> str:
    entries = []
    for field in fields:
        value = f"from.{field.name}"
        if field.c_type == "RubblePoint*":
            value = f"std::span({value}, static_cast<std::size_t>({value}_count))"
        if field.name != "outline_count":
            entries.append(f'{{"{field.name}", {value}{" != 0" * c_header.is_flag(struct, field)}}}')
    return (f"template <> Variant variant_of(const Rubble{struct}& from) {{\n"
            f"    return Variant::dictionary({{{', '.join(entries)}}});\n}}\n")


def struct_of(struct: str, fields: list[Field]) -> str:
    members = [f'.{name} = from.get<decltype(Rubble{struct}::{name})>("{name}")' for _, name, _ in fields]
    return (f"template <> Rubble{struct} struct_of(Fields&& from) {{\n"
            f"    return {{{', '.join(members)}}};\n}}\n")


def result_of(function: Function, passed: list[str]) -> tuple[str, str]:
    """Gives the expression, and its type or types."""
    names = [parameter.name for parameter in function.parameters]
    if "out" in names:
        item = function.parameters[names.index("out")].c_type.removesuffix("*")
        given = f"<{item}>({', '.join([f'rubble_{function.name}', *passed])})"
        if "capacity" not in names:
            return f"single{given}", "dictionary"
        types = {"int32_t": "integers", "RubbleRect": "array, rect2i"}.get(item, "array")
        return f"list_of(fetch{given})", types
    call = f"rubble_{function.name}({', '.join(passed)})"
    if function.result == "RubbleClient*":
        return f"(client.reset({call}), client != nullptr)", "boolean"
    if function.result == "char*":
        return call, "string"
    return (call, "integer") if function.name in GIVE_NUMBERS else (f"{call} == 0", "boolean")


def method_of(function: Function) -> str:
    parameters: list[str] = []
    passed = []
    for c_type, name, _ in function.parameters:
        argument = f"arguments[{len(parameters)}]"
        if c_type == "RubbleClient*":
            passed.append("client.get()")
        elif name != "out" and c_type != "size_t":
            parameters.append(f'{{"{name}", {TYPES.get(c_type, "dictionary")}}}')
            pointee = c_type.removesuffix("*")
            passed.append({"char*": f"{argument}.text().c_str()",
                           "uint8_t*": f"start_of({argument}.bytes()), {argument}.bytes().size()",
                           "RubbleRect*": f"address_of({argument}.rect())"}.get(
                c_type, f"value_of<{c_type}>({argument})" if c_type in TYPES else
                f"address_of(struct_of<{pointee}>(Fields({argument}))), sizeof({pointee})"))
    result, types = result_of(function, passed)
    return (f'        {{"{RENAMED.get(function.name, function.name)}", {{{", ".join(parameters)}}},\n'
            "         []([[maybe_unused]] Handle& client, [[maybe_unused]] Arguments arguments)"
            f" -> Variant {{\n             return {result};\n         }}, {types}}},\n")


def bindings(header: str) -> str:
    functions = [function for function in c_header.functions(header) if function.name not in LEFT_OUT]
    uses = {(c_type, name == "out") for function in functions for c_type, name, _ in function.parameters}
    text = '// Made by make_bindings.py.\n#include "methods.h"\n\nnamespace rubble::godot {\n\n'
    for struct, fields in c_header.structs(header).items():
        for is_out, convert in ((True, dictionary_of), (False, struct_of)):
            if struct not in NOT_DICTIONARIES and (f"Rubble{struct}*", is_out) in uses:
                text += convert(struct, fields)
    text += "\nstd::vector<Method> generated_methods() {\n    using enum Type;\n    return {\n"
    return text + "".join(map(method_of, functions)) + "    };\n}\n\n}  // namespace rubble::godot\n"


def enums(header: str) -> str:
    found = c_header.enums(header)
    found["State"] = {"CLOSED": -1, **found["State"]}
    return "extends RubbleCore\n## Made from rubble_client.h by make_bindings.py.\n\n" + "".join(
        f"enum {name} {{ {', '.join(f'{word} = {number}' for word, number in values.items())} }}\n"
        for name, values in found.items())


if __name__ == "__main__":
    for file_name, make in (("bindings.cpp", bindings), ("enums.gd", enums)):
        Path(sys.argv[1], file_name).write_text(make(Path(sys.argv[2]).read_text()))
