#include "server/replication/interest.h"

#include <algorithm>

#include "common/core/polygon.h"
#include "common/world/disc.h"
#include "common/world/entity_lookup.h"
#include "common/world/limits.h"
#include "common/world/medium.h"

namespace rubble {
namespace {

/// The margin covers a character's size, and the way that a shot or a predicted camera goes before news can
/// come.
constexpr int interest_margin_px = 256;
constexpr int interest_hysteresis_px = 64;

Rect around(Pixel centre, int reach_px) {
    return Rect{centre.x, centre.y, 1, 1}.grown(reach_px);
}

Rect around(Pixel centre, const BodyShape& shape) {
    return around(centre, static_cast<int>(radius_of(shape)));
}

template <typename Entity>
Rect bounds_of(const Entity& entity, std::size_t /*number*/, const World& /*world*/) {
    return around(place_of(entity), 0);
}

Rect bounds_of(const CharacterView& character, std::size_t /*number*/, const World& /*world*/) {
    const MoveState& state = character.state;
    return enclosing(around(state.centre, 0), state.rope.length == 0 ? Rect() : around(state.rope.point, 0));
}

Rect bounds_of(const NpcView& npc, std::size_t number, const World& world) {
    return bounds_of(static_cast<const CharacterView&>(npc), number, world);
}

Rect bounds_of(const SeesawView& seesaw, std::size_t number, const World& world) {
    return around(place_of(seesaw), world.level().seesaws[number].shape);
}

Rect bounds_of(const PropView& prop, std::size_t /*number*/, const World& world) {
    return around(place_of(prop), radius_px_of(prop, world));
}

Rect bounds_of(const PieceView& view, std::size_t /*number*/, const World& world) {
    const auto& piece = world.piece(view.id);
    return piece ? piece->bounds(view.pose.frame()) : around(place_of(view), 0);
}

Rect bounds_of(const ZoneView& zone, std::size_t /*number*/, const World& /*world*/) {
    return rubble::bounds_of(zone_of(zone).outline).grown(1);
}

Rect bounds_of(const JointView& joint, std::size_t /*number*/, const World& /*world*/) {
    Rect bounds = enclosing(around(place_of(joint), 0),
                            around({joint.b.x / subpixels_per_px, joint.b.y / subpixels_per_px}, 0));
    // A slack rope hangs below its ends.
    if (joint.kind == JointKind::rope)
        bounds.height = std::max(bounds.height, (bounds.height + joint.length_px) / 2);
    return bounds;
}

CharacterView out_of_sight(const CharacterView& character) {
    return {.slot = character.slot,
            .team = character.team,
            .score = character.score,
            .deaths = character.deaths,
            .alive = false,
            .out_of_sight = true,
            .id = character.id,
            .is_bodiless = character.is_bodiless};
}

template <typename Entity>
Members bit_of(const Kind<Entity>& kind, const Entity& entity) {
    return is_numbered_by_place<Entity> ? all_members : Members{1} << number_of(entity, 0) % kind.group_span;
}

/// A rectangle that holds all of an event that has a place.
Rect bounds_of(const Event& event, const Level& level) {
    switch (kind_of(event.type).extent) {
        case EventExtent::disc: return around(event.at, furthest_reach_px(level, event.amount));
        case EventExtent::cell:
            return around(event.at2.value_or(Pixel()), std::max(level.tile_width, level.tile_height));
        default:
            const Pixel corner = event.at2.value_or(event.at);
            return enclosing(around(corner, 0), around(event.at + (event.at - corner), 0));
    }
}

/// The event with its path cut to the part within `area`, if there is any. The rest would give away where a
/// hidden shooter or target is.
std::optional<Event> clipped_to(Rect area, Event event) {
    const Pixel start = event.at2.value_or(event.at);
    const Pixel way = event.at - start;
    double enters = 0;
    double leaves = 1;
    const auto clip_axis = [&](int from, int by, int least, int most) {
        if (by == 0) return from >= least && from <= most;
        const double first = static_cast<double>(least - from) / by;
        const double second = static_cast<double>(most - from) / by;
        enters = std::max(enters, std::min(first, second));
        leaves = std::min(leaves, std::max(first, second));
        return enters <= leaves;
    };
    if (!clip_axis(start.x, way.x, area.x, area.right()) || !clip_axis(start.y, way.y, area.y, area.bottom()))
        return std::nullopt;
    const auto along = [&](double share) {
        return start + Pixel{round_to_int(way.x * share), round_to_int(way.y * share)};
    };
    event.at = along(leaves);
    event.at2 = along(enters);
    return event;
}

}  // namespace

void GroupPlaces::update(GroupKey key, const View* before, const View& now, Tick tick, const World& world) {
    const std::vector<Member> old = std::exchange(members, {});
    with_kind(key.kind, [&](const auto& kind) {
        std::size_t hint = 0;
        for (const auto& entity : now.*kind.list) {
            Member member{bit_of(kind, entity), bounds_of(entity, first_member(key) + members.size(), world),
                          tick};
            while (hint < old.size() && old[hint].bit < member.bit) ++hint;
            if (hint < old.size() && old[hint].bit == member.bit) {
                if ((before->*kind.list)[hint] == entity) member.changed_at = old[hint].changed_at;
                ++hint;
            }
            members.push_back(member);
        }
    });
    for (const BurstView& burst : now.bursts) {
        Rect extent;
        for (const BlockView block : burst.blocks)
            extent =
                enclosing(extent, around({block.x / block_steps_per_px, block.y / block_steps_per_px}, 0));
        members.push_back({all_members, extent, tick});
    }
    bounds = {};
    for (const Member& member : members) bounds = enclosing(bounds, member.bounds);
    if (before == nullptr ||
        !std::ranges::equal(before->characters, now.characters, {}, out_of_sight, out_of_sight))
        roster_changed_at = tick;
}

Tick GroupPlaces::changed_at(Members seen) const {
    Tick latest = roster_changed_at;
    for (const Member& member : members) {
        if ((member.bit & seen) != 0) latest = std::max(latest, member.changed_at);
    }
    return latest;
}

InterestArea::InterestArea(Pixel centre, const NetworkSettings& settings, Rect level_bounds, float zoom) {
    const auto span = [&](int middle, int size, int first, int room) {
        if (size == 0) return std::pair(-4 * max_coordinate_px, 8 * max_coordinate_px);
        if (zoom < 1) size = round_to_int(static_cast<float>(size) / zoom);
        const int start = size >= room ? first + (room - size) / 2
                                       : std::clamp(middle - size / 2, first, first + room - size);
        return std::pair(start, size);
    };
    const auto [x, width] = span(centre.x, settings.view_width, level_bounds.x, level_bounds.width);
    const auto [y, height] = span(centre.y, settings.view_height, level_bounds.y, level_bounds.height);
    area_ = enclosing({x, y, width, height}, around(centre, 0)).grown(interest_margin_px);
}

void InterestArea::add_surroundings_of(Pixel character) {
    second_ = around(character, interest_hysteresis_px);
}

bool InterestArea::overlaps(Rect bounds, int margin_px) const {
    return overlap(bounds, area_.grown(margin_px)) || (second_ && overlap(bounds, second_->grown(margin_px)));
}

Members InterestArea::members_seen(const GroupPlaces& places, Members seen_before) const {
    Members seen = 0;
    if (!overlaps(places.bounds, interest_hysteresis_px)) return seen;
    for (const GroupPlaces::Member& member : places.members) {
        if (overlaps(member.bounds, (seen_before & member.bit) != 0 ? interest_hysteresis_px : 0))
            seen |= member.bit;
    }
    return seen;
}

std::optional<Event> InterestArea::told(const Event& event, const std::string& name,
                                        const Level& level) const {
    const EventExtent extent = kind_of(event.type).extent;
    if (extent == EventExtent::path) {
        std::optional<Event> part = clipped_to(area_, event);
        return part || !second_ ? part : clipped_to(*second_, event);
    }
    if (!has_place(event) || overlaps(bounds_of(event, level), 0)) return event;
    // A shooter is told of a hit, but a blind shot must not give away where the target is.
    const bool is_own_hit = event.type == EventType::hit && event.by == name;
    if (event.type != EventType::death && !is_own_hit) return std::nullopt;
    Event placeless = event;
    placeless.at = {-max_coordinate_px, -max_coordinate_px};
    placeless.at2.reset();
    return placeless;
}

View unseen_part(const View& bodies) {
    View part;
    for (const CharacterView& character : bodies.characters)
        part.characters.push_back(out_of_sight(character));
    return part;
}

}  // namespace rubble
