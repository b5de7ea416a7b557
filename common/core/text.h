#pragma once

#include <span>
#include <string>
#include <string_view>

namespace rubble {

/// ASCII letters in lower case, whatever the locale.
std::string lower_case(std::string_view text);

/// Without the spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

/// As much of the start of `text` as fits, without cutting a UTF-8 character in two.
std::string_view cut_to(std::string_view text, std::size_t max_bytes);

/// Users' text made safe for a log or a terminal: control characters and bytes that are not UTF-8 become
/// escapes such as \x1b.
std::string printable(std::string_view text);

/// The same, but line ends stay.
std::string printable_lines(std::string_view text);

/// The code points of `printable(text)`.
std::u32string printable_letters(std::string_view text);

/// `; did you mean "lifetime"?` for the choice nearest to a mistyped word, or nothing if none is near.
std::string suggestion(std::string_view typed, std::span<const std::string_view> choices);

}  // namespace rubble
