#include "server/sim/rules/sensors.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "common/core/polygon.h"
#include "common/world/medium.h"
#include "server/sim/physics/physics.h"

namespace rubble {
namespace {

constexpr BodyKinds sensed_kinds{BodyKind::prop, BodyKind::character, BodyKind::marker};
/// A character moves in whole pixels, so it stops up to one short of what it walks into.
constexpr float touch_reach_px = 0.95F;

/// A player or a prop, and where it has been in this tick.
struct Mover {
    const Body* body = nullptr;
    Path path;
    /// How far the turn took its farthest point.
    float arc_px = 0;
    /// Holds all of its path.
    Rect bounds;
    /// Null for a prop.
    const Character* character = nullptr;
    bool reports_touches = false;

    EntityId prop_id() const { return character != nullptr ? 0 : body->id; }
    EntityId character_id() const { return character != nullptr ? body->id : 0; }
    std::string player_name() const { return character != nullptr ? character->name : ""; }
};

PathStart start_at(const Body& body) {
    return {body.id, body.centre, body.rigid != nullptr ? body.rigid->GetAngle() : 0};
}

std::vector<PathStart> starts_by_id(const Bodies& bodies) {
    std::vector<PathStart> starts;
    for (const BodyKind kind : {BodyKind::prop, BodyKind::character, BodyKind::marker}) {
        const auto sorted = std::ssize(starts);
        for (const Body& body : bodies.of_kind(kind)) starts.push_back(start_at(body));
        std::ranges::inplace_merge(starts, starts.begin() + sorted, {}, &PathStart::id);
    }
    return starts;
}

Mover mover_of(const ReadingContext& context, const Body& body, const Path& path) {
    const Prop* prop = body.rigid != nullptr ? find_component(context.props, body.id) : nullptr;
    float arc_px = 0;
    if (path.turn_deg != 0) {
        const Vec2 half = to_vec({body.bounds.width, body.bounds.height}) * 0.5F;
        const float reach_px =
            length(to_vec({body.bounds.x, body.bounds.y}) + half - path.pivot) + length(half);
        arc_px = std::abs(to_radians(path.turn_deg)) * reach_px;
    }
    const Rect swept = enclosing(body.bounds, body.bounds.moved(rounded(path.travel * -1)));
    return {&body,
            path,
            arc_px,
            swept.grown(2 + static_cast<int>(arc_px)),
            body.rigid == nullptr ? find_component(context.characters, body.id) : nullptr,
            prop != nullptr && prop->user_kind != 0};
}

std::vector<Mover> movers_in(const ReadingContext& context, const Paths& paths) {
    std::vector<Mover> movers;
    context.bodies.query(everywhere, sensed_kinds, [&](const Body& body) {
        movers.push_back(mover_of(context, body, paths.of(context, body)));
    });
    return movers;
}

/// Where it is now, but turned as it was at that share of the tick. A prop's are borrowed if they can be,
/// since copying them for each pair would cost more than the test.
std::span<const Polygon> parts_of_mover(const Bodies& bodies, const Mover& mover, float share,
                                        std::vector<Polygon>& storage) {
    const Body& body = *mover.body;
    const float back_deg = mover.path.turn_deg * (share - 1);
    if (back_deg == 0 && body.rigid != nullptr && !bodies.obstacle(body.id).parts.empty())
        return bodies.obstacle(body.id).parts;
    storage = bodies.parts(body);
    if (back_deg == 0) return storage;
    const Rotation back = Pose::of({}, back_deg).frame().rotation;
    for (Polygon& part : storage) {
        for (Vec2& corner : part) corner = mover.path.pivot + back.apply(corner - mover.path.pivot);
    }
    return storage;
}

/// The part of a tick in which two convex parts may be touching.
struct TouchWindow {
    /// Leaves out the time in which a face of `part` parts it from `other`. Both are where they are now, and
    /// `other` got there by `travel`.
    void clip(const Polygon& part, const Polygon& other, Vec2 travel) {
        Vec2 from = part.back();
        for (const Vec2 to : part) {
            const Vec2 outward = Vec2{to.y - from.y, from.x - to.x} * (1 / length(to - from));
            float last_gap = std::numeric_limits<float>::max();
            for (const Vec2 corner : other)
                last_gap = std::min(last_gap, dot(outward, corner - from) - touch_reach_px);
            const float first_gap = last_gap - dot(outward, travel);
            if (first_gap > 0 && last_gap > 0) closes = -1;
            if (first_gap > 0 && last_gap <= 0) opens = std::max(opens, first_gap / (first_gap - last_gap));
            if (first_gap <= 0 && last_gap > 0) closes = std::min(closes, first_gap / (first_gap - last_gap));
            if (opens > closes) return;
            from = to;
        }
    }

    float opens = 0;
    float closes = 1;
};

/// Into how many slices a tick is cut, in each of which two movers are taken not to turn.
int slices_for(const Mover& first, const Mover& second) {
    constexpr float longest_arc_px = 3;
    constexpr float most_slices = 64;
    return static_cast<int>(std::min(1 + (first.arc_px + second.arc_px) / longest_arc_px, most_slices));
}

/// A test of separating axes, swept along the one's travel as seen from the other.
std::optional<Sensed<Touch>> sweep_touch(const Bodies& bodies, const Mover& first, const Mover& second) {
    std::vector<Polygon> first_storage;
    std::vector<Polygon> second_storage;
    const Vec2 travel = second.path.travel - first.path.travel;
    const int slices = slices_for(first, second);
    Sensed<Touch> touch{.share = 2, .is_over = true};
    for (int slice = 0; slice < slices; ++slice) {
        const TouchWindow whole{static_cast<float>(slice) / static_cast<float>(slices),
                                static_cast<float>(slice + 1) / static_cast<float>(slices)};
        const std::span<const Polygon> second_parts =
            parts_of_mover(bodies, second, whole.closes, second_storage);
        for (const Polygon& a : parts_of_mover(bodies, first, whole.closes, first_storage)) {
            for (const Polygon& b : second_parts) {
                TouchWindow window = whole;
                window.clip(a, b, travel);
                if (window.opens <= window.closes) window.clip(b, a, travel * -1);
                if (window.opens > window.closes) continue;
                touch.share = std::min(touch.share, window.opens);
                touch.is_over = touch.is_over && window.closes < 1;
                if (touch.share <= whole.opens && !touch.is_over) return touch;
            }
        }
    }
    return touch.share <= 1 ? std::optional(touch) : std::nullopt;
}

/// Where a meeting was sensed twice, it keeps the first that was added.
template <typename Meeting>
void sort_by_meeting(std::vector<Sensed<Meeting>>& all) {
    std::stable_sort(all.begin(), all.end(),
                     [](const auto& a, const auto& b) { return a.meeting < b.meeting; });
    const auto is_the_same = [](const auto& a, const auto& b) { return a.meeting == b.meeting; };
    all.erase(std::unique(all.begin(), all.end(), is_the_same), all.end());
}

}  // namespace

void Paths::begin(const Bodies& bodies) {
    starts_ = starts_by_id(bodies);
}

void Paths::clear() {
    starts_.clear();
    collisions_.clear();
}

void Paths::forget(EntityId id) {
    std::erase_if(starts_, [&](const auto& start) { return start.id == id; });
}

void Paths::note_collisions(const Bodies& bodies, std::span<b2Contact* const> pressing) {
    // Slower props are still within reach when the tick ends.
    constexpr float parting_px_per_s = 30;
    if (empty()) return;
    for (b2Contact* contact : pressing) {
        b2Body& a = *contact->GetFixtureA()->GetBody();
        b2Body& b = *contact->GetFixtureB()->GetBody();
        if (length(to_px(a.GetLinearVelocity() - b.GetLinearVelocity())) < parting_px_per_s) continue;
        const Body* first = bodies.find(a);
        const Body* second = bodies.find(b);
        if (first != nullptr && second != nullptr && first->kind == BodyKind::prop &&
            second->kind == BodyKind::prop)
            collisions_.insert(std::minmax(first->id, second->id));
    }
}

void Paths::allow_teleports(const Bodies& bodies, const std::function<void()>& work) {
    if (empty()) return work();
    const std::vector<PathStart> before = starts_by_id(bodies);
    work();
    for (const PathStart& was : before) {
        const Body* body = bodies.find(was.id);
        PathStart* start =
            body != nullptr && start_at(*body) != was ? find_component(starts_, was.id) : nullptr;
        if (start == nullptr) continue;
        start->angle_rad = start_at(*body).angle_rad;
        if (body->centre != was.centre) start->centre = body->centre;
    }
}

Path Paths::of(const ReadingContext& context, const Body& body) const {
    // An attached prop is put beside its holder after the moves, even if the holder was teleported before
    // them.
    const Body* moved = &body;
    while (moved->kind == BodyKind::marker) {
        const Body* holder = context.bodies.find(find_component(context.props, moved->id)->holder);
        if (holder == nullptr) break;
        moved = holder;
    }
    if (const PathStart* start = find_component(starts_, moved->id)) {
        const float turn_rad = start_at(*moved).angle_rad - start->angle_rad;
        return {moved->centre - start->centre,
                turn_rad == 0 ? 0 : static_cast<float>(wrap_degrees(to_degrees(turn_rad))), moved->centre};
    }
    if (empty() || sensed_kinds.has(moved->kind) || !context.bodies.is_moving(*moved)) return {};
    return {context.bodies.obstacle(moved->id).frame.to_world({}) - moved->last_frame.to_world({})};
}

std::vector<Sensed<ZoneVisit>> sense_zones(const ReadingContext& context, const Paths& paths) {
    std::vector<Sensed<ZoneVisit>> visits;
    const std::vector<Zone>& zones = context.world.level().zones;
    if (zones.empty() && context.added_zones.empty()) return visits;
    const std::vector<Mover> movers = movers_in(context, paths);
    const BoundsIndex index;
    std::size_t prop_tests = 0;
    const auto sense = [&](std::size_t zone, const Polygon& outline) {
        Indexed<Mover>(movers, &index).for_each_in(bounds_of(outline), [&](const Mover& mover) {
            if (mover.character == nullptr && ++prop_tests > max_sensed_pairs) return;
            const Vec2 centre = mover.body->centre;
            const bool is_inside = contains(outline, centre);
            const Passage passage = passage_through(outline, centre - mover.path.travel, centre);
            if (is_inside || passage.share > 0)
                visits.push_back({{zone, mover.prop_id(), mover.character_id(), mover.player_name()},
                                  passage.entry,
                                  !is_inside});
        });
    };
    for (std::size_t zone = 0; zone < zones.size(); ++zone) sense(zone, zones[zone].outline);
    for (const ZoneView& added : context.added_zones) sense(zones.size() + added.id, zone_of(added).outline);
    sort_by_meeting(visits);
    return visits;
}

std::vector<Sensed<Touch>> sense_touches(const ReadingContext& context, const Paths& paths) {
    // Past the limit, each prop is still tested against this many.
    constexpr int fewest_tests_each = 8;
    std::vector<Sensed<Touch>> touches;
    const auto add = [&](const Mover& a, const Mover& b, float share, bool is_over) {
        if (a.reports_touches)
            touches.push_back({{a.body->id, b.prop_id(), b.character_id(), b.player_name()}, share, is_over});
        if (b.reports_touches)
            touches.push_back({{b.body->id, a.prop_id(), a.character_id(), a.player_name()}, share, is_over});
    };

    const std::vector<Mover> movers = movers_in(context, paths);
    const BoundsIndex index;
    std::size_t prop_tests = 0;
    for (const Mover& a : movers) {
        if (a.character == nullptr && !a.reports_touches) continue;
        int own_tests = 0;
        // A character finds the entities, so that no limit hides it from one. Of two entities, the first
        // finds the other.
        Indexed<Mover>(movers, &index).any_in(a.bounds, [&](const Mover& b) {
            if (a.character != nullptr ? !b.reports_touches
                                       : b.character != nullptr || (b.reports_touches && &b <= &a))
                return false;
            if (a.character == nullptr) prop_tests += slices_for(a, b);
            if (a.character == nullptr && prop_tests > max_sensed_pairs && ++own_tests > fewest_tests_each)
                return true;
            if (const auto touch = sweep_touch(context.bodies, a, b)) add(a, b, touch->share, touch->is_over);
            return false;
        });
    }
    for (const auto& [first, second] : paths.collisions()) {
        const Body* a = context.bodies.find(first);
        const Body* b = context.bodies.find(second);
        if (a != nullptr && b != nullptr) add(mover_of(context, *a, {}), mover_of(context, *b, {}), 1, true);
    }
    sort_by_meeting(touches);
    return touches;
}

std::vector<Touch> touches_of(const ReadingContext& context, const Prop& prop,
                              const std::function<void(std::int64_t)>& spend) {
    std::vector<Touch> touches;
    const Mover own = mover_of(context, *context.bodies.find(prop.id), {});
    if (!own.reports_touches) return touches;
    const auto part_count = [&](const Body& body) {
        return body.rigid != nullptr ? std::ssize(context.bodies.obstacle(body.id).parts) : 1;
    };
    context.bodies.query(own.bounds, sensed_kinds, [&](const Body& body) {
        if (body.id == prop.id) return;
        spend(10 + 4 * part_count(body) * part_count(*own.body));
        const Mover other = mover_of(context, body, {});
        if (sweep_touch(context.bodies, own, other))
            touches.push_back({prop.id, other.prop_id(), other.character_id(), other.player_name()});
    });
    std::sort(touches.begin(), touches.end());
    return touches;
}

}  // namespace rubble
