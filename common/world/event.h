#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/core/geometry.h"
#include "common/core/time.h"

namespace rubble {

/// Files and the wire hold these numbers: add to the end only. Each comment lists the fields in use.
enum class EventType : std::uint8_t {
    joined,         ///< player
    left,           ///< player
    spawned,        ///< player, at
    fired,          ///< player, at, text (the weapon)
    carved,         ///< at, amount (the radius)
    filled,         ///< at, amount (the radius)
    tile_broken,    ///< at (the column and row), text (the layer)
    explosion,      ///< player (who caused it), at, amount (the radius)
    hit,            ///< player or text (an enemy's name), by, at, amount (hit points)
    death,          ///< player or text (an enemy's name), by, at
    out_of_bounds,  ///< player or text (a prop's name), at
    round_started,  ///< amount (its number)
    round_ended,    ///< amount (its number), text (the winner)
    message,        ///< text, from the rules; player if it is for one player alone
    script_error,   ///< text, with the script's name and line
    collapsed,      ///< player (who freed it), at (its centre of mass), amount (its pixels)
    joint_broken,   ///< at, text (its name)
    log,            ///< text, from the rules
    report,         ///< by (its name), text (a JSON object)
    next_level,     ///< text (its name)
    chat,           ///< player (who said it), text
    menu,           ///< player (who alone is shown it), by (its name), text (JSON: `title` and `choices`)
    beam,           ///< player, at (where a hitscan shot ended), text (the weapon)
};

inline constexpr auto last_event_type = EventType::beam;

/// The longest text of a report or a menu.
inline constexpr std::size_t max_event_document_bytes = 16 << 10;

std::string_view name_of(EventType type);

/// The host acts on these, and no client is sent them.
constexpr bool is_for_host(EventType type) {
    return type == EventType::log || type == EventType::report || type == EventType::next_level;
}

/// Something that happened in the step that led to `tick`.
struct Event {
    Tick tick = 0;
    EventType type = EventType::joined;
    std::string player;
    std::string by;
    Pixel at;
    int amount = 0;
    std::string text;

    bool operator==(const Event&) const = default;
};

}  // namespace rubble
