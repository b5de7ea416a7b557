#pragma once

#include <span>
#include <string>
#include <string_view>

namespace rubble {

/// ASCII letters in lower case, whatever the locale.
std::string lower_case(std::string_view text);

/// Users' text made safe for a log or a terminal: control characters and bytes that are not UTF-8 become
/// escapes such as \x1b.
std::string printable(std::string_view text);

/// `; did you mean "lifetime"?` for the choice nearest to a mistyped word, or nothing if there are no
/// choices.
std::string suggestion(std::string_view typed, std::span<const std::string_view> choices);

}  // namespace rubble
