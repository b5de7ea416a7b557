#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/core/geometry.h"
#include "common/core/time.h"
#include "common/world/pose.h"

namespace rubble {

/// Files and the wire hold these numbers: add to the end only. Each comment lists the fields in use.
enum class EventType : std::uint8_t {
    joined,         ///< player
    left,           ///< player
    spawned,        ///< player, at
    fired,          ///< player, at, text (the weapon)
    carved,         ///< at, amount (the radius)
    filled,         ///< at, amount (the radius)
    tile_broken,    ///< at (the column and row), at2 (its centre, where it lay), text (the layer)
    explosion,      ///< player (who caused it), at, amount (the radius)
    hit,            ///< player or text (an enemy's name), by, at, amount (hit points)
    death,          ///< player or text (an enemy's name), by, at
    out_of_bounds,  ///< player or text (a prop's name), at
    round_started,  ///< amount (its number)
    round_ended,    ///< amount (its number), text (the winner)
    message,        ///< text, from the rules; player if it is for one player alone
    script_error,   ///< text, with the script's name and line; player if it is for one player alone
    collapsed,      ///< player (who freed it), at (its centre of mass), at2, amount (its pixels)
    joint_broken,   ///< at and at2 (its ends), text (its name)
    log,            ///< text, from the rules
    report,         ///< by (its name), text (a JSON object)
    next_level,     ///< text (its name)
    chat,           ///< player (who said it), text
    menu,           ///< player (who alone is shown it), by (its name), text (JSON: `title` and `choices`)
    beam,           ///< player, at and at2 (where a hitscan shot ended and began), text (the weapon)
    sound,          ///< by (its name), at and at2 (both its place, if it has one), amount (its volume in
                    ///< percent); player if it is for one player alone
    effect,         ///< by (its name), at, text, amount (see color_of_effect()); player likewise
    strained,       ///< at (where ground is about to give way), amount (the pixels that it bears), at2
    settled,        ///< at (the centre of what is ground again), amount (its pixels), at2
};

inline constexpr auto last_event_type = EventType::settled;

/// The longest text of a report or a menu.
inline constexpr std::size_t max_event_document_bytes = 16 << 10;

/// What an event covers, which decides who is near enough to be told of it.
enum class EventExtent : std::uint8_t {
    /// It has no place, and everyone is told.
    none,
    point,
    /// A point if it has `at2`, and else none.
    optional_point,
    /// `amount` is the radius.
    disc,
    /// The line between `at` and `at2`.
    path,
    /// `at` is a tile's column and row, and `at2` its place in pixels.
    cell,
    /// A box about `at`, with a corner at `at2` if it is large enough to matter.
    body,
};

namespace event_trait {
/// The state shows its result, so a client that has fallen behind can do without it.
inline constexpr std::uint8_t effect = 1;
/// The host acts on it, and no client is sent it.
inline constexpr std::uint8_t host_only = 2;
/// If it names a player, it is for that player alone.
inline constexpr std::uint8_t addressed = 4;
/// Its text is JSON, of up to max_event_document_bytes.
inline constexpr std::uint8_t document = 8;
}  // namespace event_trait

/// A row of the table in event.cpp, which replication, the codec and the JSON state all read.
struct EventKind {
    std::string_view name;
    EventExtent extent = EventExtent::none;
    std::uint8_t traits = 0;
    /// What the JSON state calls these members. An amount with no key is left out.
    std::string_view amount_key;
    std::string_view text_key = "text";
    std::string_view by_key = "by";

    bool is(std::uint8_t trait) const { return (traits & trait) != 0; }
};

const EventKind& kind_of(EventType type);

inline std::string_view name_of(EventType type) {
    return kind_of(type).name;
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
    /// A second place in pixels, for an event that is not at one point. Older files and servers give none.
    std::optional<Pixel> at2;
    /// In place of `player`: the character that it is about, if nobody controls that.
    EntityId character = 0;

    bool operator==(const Event&) const = default;
};

inline bool has_place(const Event& event) {
    const EventExtent extent = kind_of(event.type).extent;
    return extent == EventExtent::optional_point ? event.at2.has_value() : extent != EventExtent::none;
}

}  // namespace rubble
