#pragma once

#include <toml++/toml.h>

#include "server/content/toml/split_scenario.h"

namespace rubble {

/// Throws an InputError with the line if the piece is no TOML.
toml::table parse_toml(TomlPiece piece, const Origin& file);

Origin origin_of(const toml::node& node, const Origin& file, std::string subject = {});

struct TomlMember {
    std::string_view key;
    const toml::node* node = nullptr;
};

/// In the order of the file. Throws unless the node is a table.
std::vector<TomlMember> members_of(const toml::node& table, const Origin& place);

/// A table's values as text. Those of a table within it have keys such as "debris.impulse", and a list of
/// points reads "x,y x,y".
Attributes attributes_of(const toml::node& table, const Origin& place, int lines_before = 0);

/// A string, a number, a flag or a list of points as text.
std::string value_text(const toml::node& value, const Origin& place);

}  // namespace rubble
