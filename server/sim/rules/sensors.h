#pragma once

#include <functional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "server/sim/rules/context.h"

// What is in which zone, and what touches what. A fast thing can cross a zone or an entity between two ticks,
// so each is tested along the straight line from where it began the tick to where it is now, and for touches
// through its turn as well. Being put somewhere, by the rules or by a respawn, is not a path.
namespace rubble {

/// A living character, or a prop, whose centre is in a zone.
struct ZoneVisit {
    /// A place in the level's zones, or their number plus the id of one that the rules added.
    std::size_t zone = 0;
    EntityId prop = 0;
    EntityId character = 0;
    /// Who controls that. The visit is the same when this changes.
    std::string player;

    /// That of an added zone, which may have gone by the end of the visit.
    std::string added_name;

    /// 0 for one of the level's.
    EntityId added_zone(const Level& level) const {
        return static_cast<EntityId>(zone - std::min(zone, level.zones.size()));
    }

    auto operator<=>(const ZoneVisit& b) const {
        return std::tie(zone, prop, character) <=> std::tie(b.zone, b.prop, b.character);
    }
    bool operator==(const ZoneVisit& b) const { return (*this <=> b) == 0; }
};

/// An entity of a user's kind that is within a pixel of a living character, or else of another prop.
struct Touch {
    EntityId id = 0;
    EntityId other = 0;
    EntityId character = 0;
    std::string player;

    auto operator<=>(const Touch& b) const {
        return std::tie(id, other, character) <=> std::tie(b.id, b.other, b.character);
    }
    bool operator==(const Touch& b) const { return (*this <=> b) == 0; }
};

/// A visit or a touch that took place in this tick.
template <typename Meeting>
struct Sensed {
    Meeting meeting;
    /// When in the tick it began, from 0 to 1.
    float share = 0;
    /// It ended within the tick, too.
    bool is_over = false;
};

/// How a body has moved in the present tick: by a turn about a point, while that point travelled.
struct Path {
    Vec2 travel;
    float turn_deg = 0;
    /// Where that point is now.
    Vec2 pivot;
};

/// Where a body was.
struct PathStart {
    EntityId id = 0;
    Vec2 centre;
    float angle_rad = 0;

    bool operator==(const PathStart&) const = default;
};

/// How the players and props have moved in the present tick.
class Paths {
public:
    /// Call it just before anything moves. Without that, everything counts as still.
    void begin(const Bodies& bodies);
    void clear();
    void forget(EntityId id);
    bool empty() const { return starts_.empty(); }

    /// After each of Box2D's steps. A prop can strike another and rebound, which its straight line misses.
    void note_collisions(const Bodies& bodies, std::span<b2Contact* const> pressing);
    /// Runs some of the rules in the middle of the moves. What they put elsewhere starts its path there.
    void allow_teleports(const Bodies& bodies, const std::function<void()>& work);

    Path of(const ReadingContext& context, const Body& body) const;
    /// Each pair has its lower id first.
    const std::set<std::pair<EntityId, EntityId>>& collisions() const { return collisions_; }

private:
    /// By rising id.
    std::vector<PathStart> starts_;
    std::set<std::pair<EntityId, EntityId>> collisions_;
};

/// Bounds the work for a heap of props. Players are always sensed.
inline constexpr std::size_t max_sensed_pairs = 32'768;

/// These are sorted by their meetings, and hold none twice.
std::vector<Sensed<ZoneVisit>> sense_zones(const ReadingContext& context, const Paths& paths);
std::vector<Sensed<Touch>> sense_touches(const ReadingContext& context, const Paths& paths);

/// Of one entity at this moment, sorted. `spend` is told the work, in a script's steps, and may throw.
std::vector<Touch> touches_of(const ReadingContext& context, const Prop& prop,
                              const std::function<void(std::int64_t)>& spend);

}  // namespace rubble
