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

/// The member of a table with this key in any letter case, or null.
const toml::node* member_of(const toml::node& table, std::string_view key, const Origin& place);

/// A table's values as text. Those of a table within it have keys such as "debris.impulse", and the points of
/// a `polygon` or a `polyline` read "x,y x,y". The keys in `structured` are left empty, for member_of().
Attributes attributes_of(const toml::node& table, const Origin& place, int lines_before = 0,
                         std::span<const std::string_view> structured = {});

/// A string, a number or a flag as text.
std::string value_text(std::string_view key, const toml::node& value, const Origin& place);

}  // namespace rubble
