#pragma once

#include <array>

#include "client/paint/surface.h"
#include "common/world/view.h"

namespace rubble {

inline constexpr Color outline_color = rgb(0x1B1E2E);
inline constexpr Color panel_color = rgb(0x141826, 200);
inline constexpr Color button_color = rgb(0x3C4A78);
/// The empty part of a bar.
inline constexpr Color well_color = rgb(0x0B0D16, 220);
inline constexpr Color error_color = rgb(0xFF8A7A);
inline constexpr Color muted_color = rgb(0xB4BDD4);
inline constexpr Color accent_color = rgb(0xFFD24A);

/// The first is blue.
inline constexpr std::array player_colors{rgb(0x2462FF), rgb(0xF0413A), rgb(0xFFC21F), rgb(0xB356F0),
                                          rgb(0x19C9B8), rgb(0xFF8426), rgb(0xFF77B9), rgb(0x9BD932)};

/// For a team from 1.
inline Color team_color(int team, const Level& level) {
    const auto index = static_cast<std::size_t>(team - 1);
    const std::vector<Color>& own = level.presentation.team_colors;
    return index < own.size() ? own[index] : player_colors[index % player_colors.size()];
}

/// Its team's, or else its player's, or else a neutral one.
inline Color color_of(const CharacterView& character, const Level& level) {
    if (character.team != 0) return team_color(character.team, level);
    return character.name.empty() ? rgb(0x8A94A6) : player_colors[character.slot % player_colors.size()];
}

/// From red at 0 to green at 1.
inline Color health_color(float share) {
    return share > 0.5F ? mixed(accent_color, rgb(0x5BDB57), share * 2 - 1)
                        : mixed(rgb(0xF0413A), accent_color, share * 2);
}

inline Color lighter(Color color, float amount = 0.4F) {
    return mixed(color, white, amount);
}

inline Color darker(Color color, float amount = 0.35F) {
    return mixed(color, outline_color, amount);
}

}  // namespace rubble
