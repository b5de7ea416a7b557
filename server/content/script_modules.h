#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "server/content/source/source_files.h"

namespace rubble {

/// a/b.lua for "a.b", and nothing unless each part of the name is letters, digits, `_` and `-`.
std::optional<std::filesystem::path> module_file(std::string_view name);

/// The rules in `file`, with the modules in and below its folder that they may `require`.
///
/// A match cannot read files, so modules are found before it: a source that has the word `require` brings
/// each module whose name it has as a string, and all those of a folder for a string such as "classes.".
Script read_script(const std::filesystem::path& file, SourceFiles& files);

/// Whether the rules or any of their modules hold this text. It tells what they may call without running
/// them.
bool mentions(const Script& rules, std::string_view text);

/// The strings in the rules that are a PNG's relative path, such as "art/coin.png".
std::set<std::string> pictures_named_in(const Script& rules);

}  // namespace rubble
