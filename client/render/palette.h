#pragma once

#include <array>

#include "client/paint/surface.h"
#include "common/world/view.h"

namespace rubble {

inline constexpr Color outline_color = rgb(0x1B1E2E);
inline constexpr Color panel_color = rgb(0x141826, 185);
inline constexpr Color muted_color = rgb(0xB4BDD4);
inline constexpr Color accent_color = rgb(0xFFD24A);

/// The first is blue.
inline constexpr std::array player_colors{rgb(0x2462FF), rgb(0xF0413A), rgb(0xFFC21F), rgb(0xB356F0),
                                          rgb(0x19C9B8), rgb(0xFF8426), rgb(0xFF77B9), rgb(0x9BD932)};

/// Its team's, or else its player's, or else a neutral one.
inline Color color_of(const CharacterView& character) {
    if (character.team == 0 && character.name.empty()) return rgb(0x8A94A6);
    return player_colors[(character.team != 0 ? character.team - 1U : character.slot) % player_colors.size()];
}

inline Color lighter(Color color, float amount = 0.4F) {
    return mixed(color, white, amount);
}

inline Color darker(Color color, float amount = 0.35F) {
    return mixed(color, outline_color, amount);
}

}  // namespace rubble
