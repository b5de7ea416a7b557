#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>

#include "server/script/script_value.h"

// What scripts saw in simulation revision 1. Its recordings replay with exactly that, since a field more
// shows in `pairs`, in the steps and in the memory. None of this may change.
namespace rubble::v1 {

/// The first of hook_names.
inline constexpr std::size_t hook_count = 13;

inline constexpr auto player_keys =
    std::to_array<std::string_view>({"name", "x", "y", "alive", "health", "team", "score", "deaths",
                                     "grounded", "riding", "frozen", "aim", "weapon"});
inline constexpr auto prop_keys =
    std::to_array<std::string_view>({"id", "name", "class", "x", "y", "vx", "vy", "angle", "health"});
inline constexpr auto seesaw_keys =
    std::to_array<std::string_view>({"id", "name", "x", "y", "angle", "speed"});
inline constexpr auto projectile_keys =
    std::to_array<std::string_view>({"id", "weapon", "by", "x", "y", "vx", "vy"});

/// In that order, with nil for one that the record lacks.
inline ScriptRecord with_keys(ScriptRecord record, std::span<const std::string_view> keys) {
    ScriptRecord kept;
    kept.reserve(keys.size());
    for (const std::string_view key : keys) {
        const auto found = std::ranges::find(record, key, &ScriptRecord::value_type::first);
        kept.emplace_back(key, found != record.end() ? std::move(found->second) : ScriptValue());
    }
    return kept;
}

}  // namespace rubble::v1
