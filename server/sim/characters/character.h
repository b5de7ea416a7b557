#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "common/world/view.h"
#include "server/sim/entities/entity.h"

namespace rubble {

struct Character : CharacterView {
    EntityId id = 0;
    /// Who plays it, as Join gave it. No client is told.
    std::string account;
    Input input;
    /// The match's, unless the rules have tuned it.
    CharacterSettings settings{};
    double gravity_scale = 1;
    Tick respawns_at = 0;
    /// Whoever hurt it last, and when. They get the point if it then falls out of the world.
    std::string last_attacker;
    Tick last_attacked_at = 0;
    /// Its box in each of the last ticks of this life, the newest first, as far back as `network.rewind`
    /// goes.
    std::vector<Rect> trail;

    /// The lag that its client claims, as far as the settings allow.
    int allowed_lag(const Settings& match) const {
        return std::min<int>(input.lag, ticks_in(match.network.rewind));
    }
};

/// Null if nobody in the match has that name.
template <typename Characters>
auto* find_character(Characters& characters, std::string_view name) {
    const auto found = std::find_if(characters.begin(), characters.end(),
                                    [&](const Character& character) { return character.name == name; });
    return found != characters.end() ? &*found : nullptr;
}

}  // namespace rubble
