#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/content/source/attributes.h"

namespace rubble {

/// A part of a TOML file that is TOML by itself.
struct TomlPiece {
    std::string_view text;
    int lines_before = 0;
};

/// The parser takes a kilobyte for each `[[at]]` entry, and a long match has a million. So each is parsed
/// alone, and apart from the rest.
struct SplitScenario {
    std::vector<TomlPiece> timeline;
    /// With empty lines where the entries were.
    std::string rest;
};

/// Throws an InputError if a piece has too many values or nests too deeply, as the parser has no such limits.
SplitScenario split_scenario(std::string_view text, const Origin& file);

}  // namespace rubble
