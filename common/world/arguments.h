#pragma once

#include <string>
#include <string_view>

// The name and the arguments of a player's command or a backend's signal.
namespace rubble {

inline constexpr std::size_t max_command_name_bytes = 32;
inline constexpr std::size_t max_arguments_bytes = 1024;
/// The object itself counts as one.
inline constexpr int max_arguments_depth = 4;

/// Throws InputError unless it has from 1 to 32 ASCII letters, digits, `_`, `-` and `.`.
void check_command_name(std::string_view name);

/// A JSON object in its one canonical form: no spaces, and keys in order. Empty text stands for `{}`. Throws
/// InputError for anything else, or past the limits.
std::string canonical_arguments(std::string_view json);

}  // namespace rubble
