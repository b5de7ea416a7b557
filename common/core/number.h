#pragma once

#include <optional>
#include <string_view>

namespace rubble {

/// The number that the whole of `text` spells, in any locale, with no space or plus sign before it.
std::optional<double> parse_double(std::string_view text);

}  // namespace rubble
