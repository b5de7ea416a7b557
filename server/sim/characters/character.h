#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/world/event.h"
#include "common/world/view.h"
#include "server/sim/entities/entity.h"

namespace rubble {

/// Someone in the match.
struct Player {
    Slot slot = 0;
    std::string name;
    /// As Join gave it. No client is told.
    std::string account;
    std::uint8_t team = 0;
    int score = 0;
    int deaths = 0;
    Input input;
    /// The character that they control, or 0.
    EntityId character = 0;
    /// The one that the match gave them, or 0. It respawns, and they control it at the start of each round.
    EntityId own_character = 0;
    /// Where they last had a character, which is where their client looks while they have none.
    Pixel place;
    /// The simulation plays for them.
    bool is_bot = false;
};

/// Its `slot` and `name` are those of the player who controls it, and the name is empty if nobody does. Its
/// `score` and `deaths` are unused.
struct Character : CharacterView {
    /// It is some player's own. Any other is gone once it dies.
    bool respawns = false;
    /// It stays in the list until the step ends, so that the rules can remove one while another acts.
    bool is_removed = false;
    /// Its player's, or else what the rules drive it with.
    Input input;
    /// Where the rules have sent it, while nobody controls or drives it.
    std::optional<Pixel> destination;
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

    bool is_controlled() const { return !name.empty(); }
    bool is_gone() const { return is_removed || (!alive && !respawns); }
    /// The start of an event about it.
    Event event(EventType type) const {
        return {.type = type, .player = name, .at = state.centre, .character = is_controlled() ? 0 : id};
    }

    /// The lag that its client claims, as far as the settings allow.
    int allowed_lag(const Settings& match) const {
        return std::min<int>(input.lag, ticks_in(match.network.rewind));
    }
};

/// A player, or the character that they control. Null if there is none.
template <typename Named>
auto* find_by_name(Named& named, std::string_view name) {
    const auto found =
        std::find_if(named.begin(), named.end(), [&](const auto& one) { return one.name == name; });
    return found != named.end() && !name.empty() ? &*found : nullptr;
}

}  // namespace rubble
