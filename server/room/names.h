#pragma once

#include <functional>
#include <optional>
#include <string>

namespace rubble {

/// Without the spaces around it, and "player" if nothing is left. Nothing if it is longer than
/// max_name_bytes, is not UTF-8, or has a character that does not print.
std::optional<std::string> checked_name(std::string_view wish);

/// The name itself if it is free, or else the first that is free of "name 2", "name 3" and so on.
std::string unique_name(const std::string& name, const std::function<bool(const std::string&)>& is_taken);

}  // namespace rubble
