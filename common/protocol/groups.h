#pragma once

#include <compare>
#include <functional>
#include <map>
#include <memory>

#include "common/world/fields/kinds.h"

// Snapshots carry a View's moving bodies in groups. Each is small enough for one datagram, and is sent,
// acknowledged and shown by itself. A group's bodies are held as a View that has nothing else in it.
namespace rubble {

using GroupKind = KindNumber;

constexpr bool is_debris(GroupKind kind) {
    return kind == GroupKind::burst || kind == GroupKind::burst_rest;
}

/// How many consecutive slots, seesaws, ids or parts make a group; 0 for a kind that this build does not
/// know.
inline std::uint32_t group_span(GroupKind kind) {
    if (is_debris(kind)) return 50;
    std::uint32_t span = 0;
    with_kind(kind, [&](const auto& known) { span = known.group_span; });
    return span;
}

struct GroupKey {
    GroupKind kind = GroupKind::characters;
    /// A burst's id. For other kinds, the first member's number divided by the span.
    std::uint32_t index = 0;

    auto operator<=>(const GroupKey&) const = default;
};

inline GroupKey group_of(GroupKind kind, std::uint32_t member) {
    return {kind, member / group_span(kind)};
}

/// The slot, seesaw, id or part that a group starts with.
inline std::uint64_t first_member(GroupKey key) {
    if (is_debris(key.kind)) return key.kind == GroupKind::burst ? 0 : group_span(key.kind);
    return std::uint64_t{key.index} * group_span(key.kind);
}

/// A group as it was at one tick.
struct Sample {
    Tick tick = 0;
    std::shared_ptr<const View> bodies;
};

/// By rising key. Names are left out, since they travel reliably. Each group's members are in rising order.
/// The bodies last only for the call, so a caller who has them already allocates nothing.
void for_each_group(const View& view, const std::function<void(GroupKey, const View& bodies)>& visit);

std::map<GroupKey, View> split_into_groups(const View& view);

/// Adds a group's bodies to a view. Groups must come in the order of their keys, and the view must already
/// have the level's number of seesaws.
void merge_group(GroupKey key, View bodies, View& view);

bool has_bodies(const View& bodies);

/// The mean of the bodies' positions, of which there must be some.
Pixel centre_of_bodies(const View& bodies);

}  // namespace rubble
