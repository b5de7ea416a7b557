#pragma once

#include <array>
#include <compare>
#include <map>
#include <memory>

#include "common/world/view.h"

// Snapshots carry a View's moving bodies in groups. Each is small enough for one datagram, and is sent,
// acknowledged and shown by itself. A group's bodies are held as a View that has nothing else in it.
namespace rubble {

/// The wire holds these numbers, and datagrams are filled in this order.
enum class GroupKind : std::uint8_t { characters, seesaws, projectiles, props, burst, burst_rest };

inline constexpr auto last_group_kind = GroupKind::burst_rest;

/// How many consecutive slots, seesaws, ids or parts make a group.
constexpr std::uint32_t group_span(GroupKind kind) {
    constexpr std::array<std::uint32_t, 6> spans{8, 16, 32, 16, 50, 50};
    return spans[static_cast<std::size_t>(kind)];
}

constexpr bool is_debris(GroupKind kind) {
    return kind >= GroupKind::burst;
}

struct GroupKey {
    GroupKind kind = GroupKind::characters;
    /// A burst's id. For other kinds, the first member's number divided by the span.
    std::uint32_t index = 0;

    auto operator<=>(const GroupKey&) const = default;
};

constexpr GroupKey group_of(GroupKind kind, std::uint32_t member) {
    return {kind, member / group_span(kind)};
}

/// The slot, seesaw, id or part that a group starts with.
constexpr std::uint64_t first_member(GroupKey key) {
    if (is_debris(key.kind)) return key.kind == GroupKind::burst ? 0 : group_span(key.kind);
    return std::uint64_t{key.index} * group_span(key.kind);
}

/// A group as it was at one tick.
struct Sample {
    Tick tick = 0;
    std::shared_ptr<const View> bodies;
};

/// Names are left out, since they travel reliably. Each group's members are in rising order.
std::map<GroupKey, View> split_into_groups(const View& view);

/// Adds a group's bodies to a view. Groups must come in the order of their keys, and the view must already
/// have the level's number of seesaws.
void merge_group(GroupKey key, View bodies, View& view);

bool has_bodies(const View& bodies);

/// The mean of the bodies' positions, of which there must be some.
Pixel centre_of_bodies(const View& bodies);

}  // namespace rubble
