#include "server/sim/characters/placement.h"

#include <cstdlib>
#include <limits>
#include <tuple>

#include "common/world/free_place.h"
#include "common/world/medium.h"

namespace rubble {
namespace {

/// Finds the place to stand that is nearest to a point, among the tops of bodies and of the ground's columns.
class FootingSearch {
public:
    FootingSearch(Pixel near, const Build& build, const Surroundings& surroundings)
        : near_(near), build_(build), around_(surroundings) {}

    std::optional<Pixel> run() {
        for (const Obstacle& body : around_.obstacles)
            try_surface({body.bounds.x + body.bounds.width / 2, body.bounds.y});
        const Rect area = around_.blocked.area();
        const int first = std::clamp(near_.x, area.x, area.right() - 1);
        for (int offset = 0; offset < area.width && offset < best_px_;
             offset += std::max(1, build_.width / 2)) {
            search_column(first - offset);
            if (offset > 0) search_column(first + offset);
        }
        return best_;
    }

private:
    bool is_ground(Pixel pixel) const {
        return around_.blocked.at(pixel) || around_.level->platforms.at(pixel);
    }

    void search_column(int x) {
        const Rect area = around_.blocked.area();
        if (x < area.x || x >= area.right()) return;
        for (int y = area.y; y < area.bottom(); ++y) {
            if (is_ground({x, y}) && !is_ground({x, y - 1})) try_surface({x, y});
        }
    }

    /// On a slope, the box has to be a little higher than the ground under its middle.
    void try_surface(Pixel surface) {
        Pixel centre = surface - Pixel{0, build_.box_at({}).bottom()};
        const int distance_px = round_to_int(length(to_vec(centre - near_)));
        if (distance_px >= best_px_) return;
        for (int rise = 0; rise <= build_.width; ++rise, --centre.y) {
            if (!around_.is_free(build_.box_at(centre))) continue;
            best_ = centre;
            best_px_ = distance_px;
            return;
        }
    }

    Pixel near_;
    const Build& build_;
    const Surroundings& around_;
    std::optional<Pixel> best_;
    int best_px_ = std::numeric_limits<int>::max();
};

/// Whether something would catch a character that was let go here.
bool has_ground_below(Pixel centre, const Build& build, const Surroundings& surroundings) {
    Rect shaft = build.box_at(centre);
    const int soles = shaft.bottom();
    shaft.height = std::max(shaft.height, surroundings.blocked.area().bottom() - shaft.y);
    const auto catches = [&](const ActiveZone& near) {
        return near.zone->climb || near.zone->buoyancy >= near.zone->gravity_scale;
    };
    return !surroundings.is_free(shaft) || surroundings.known_zones->any_in(shaft, catches) ||
           surroundings.has_platform({shaft.x, soles, shaft.width, shaft.bottom() - soles});
}

bool is_safe(Pixel centre, const Build& build, const Surroundings& surroundings) {
    const bool floats = build.gravity <= 0 && centre.y <= surroundings.blocked.area().bottom();
    return floats || has_ground_below(centre, build, surroundings);
}

/// `centre` if it is safe, or else the place to stand that is nearest to `near`, if there is one.
Pixel safe_place(Pixel centre, Pixel near, const Build& build, const Surroundings& surroundings) {
    if (is_safe(centre, build, surroundings)) return centre;
    return FootingSearch(near, build, surroundings).run().value_or(centre);
}

/// Larger is better.
auto merit_of(const CharacterContext& context, const Spawn& spawn, int team) {
    constexpr float far_enough_px = 160;
    float room_px = far_enough_px;
    for (const Character& other : context.characters) {
        if (other.alive) room_px = std::min(room_px, length(to_vec(other.state.centre - spawn.centre)));
    }
    const bool vacant = room_px >= static_cast<float>(context.settings.character.height);
    // A spawn that was put right on the ground is half inside it, which placing the character makes good.
    const bool clear =
        nearest_free_place(spawn.centre, context.settings.character.height, context.surroundings())
            .has_value();
    return std::tuple(team == 0 || spawn.team == 0 || spawn.team == team,
                      has_ground_below(spawn.centre, build_of(context.settings), context.surroundings()),
                      clear, vacant, room_px);
}

Pixel best_spawn(const CharacterContext& context, int team) {
    const Level& level = context.world.level();
    if (level.spawns.empty()) {
        return {level.bounds.x + level.bounds.width / 2, level.bounds.y - context.settings.character.height};
    }
    std::size_t best = context.next_spawn;
    auto best_merit = merit_of(context, level.spawns[best], team);
    for (std::size_t i = 1; i < level.spawns.size(); ++i) {
        const std::size_t index = (context.next_spawn + i) % level.spawns.size();
        const auto merit = merit_of(context, level.spawns[index], team);
        if (merit <= best_merit) continue;
        best = index;
        best_merit = merit;
    }
    context.next_spawn = (best + 1) % level.spawns.size();
    return level.spawns[best].centre;
}

/// The bodies that nothing pushes aside: seesaws, and static and kinematic props.
std::vector<Obstacle> firm_obstacles(const Bodies& bodies, Rect area) {
    std::vector<Obstacle> firm;
    bodies.query(area, {BodyKind::seesaw, BodyKind::prop}, [&](const Body& body) {
        if (body.kind == BodyKind::seesaw || body.rigid->GetType() != b2_dynamicBody)
            firm.push_back(bodies.obstacle(body.id));
    });
    return firm;
}

}  // namespace

Pixel choose_spawn(const CharacterContext& context, const Character& character) {
    const Pixel best = best_spawn(context, character.team);
    return safe_place(best, best, build_of(context.settings, character.state.tuning), context.surroundings());
}

// A character crosses only the kind of thing that it is in. Inside a body, it goes through no ground, and
// through a loose body only if it is hemmed in. Buried, it goes through terrain and tiles but through nothing
// unbreakable, and prefers a place with ground below it. It never passes a firm body, or down through a
// platform. The short, straight way is tried before the way round.
std::optional<Pixel> find_way_out(const CharacterContext& context, Pixel centre, const Tuning& tuning) {
    constexpr int straight_px = 256;
    const Surroundings around = context.surroundings();
    const Build build = build_of(context.settings, tuning);
    if (around.is_free(build.box_at(centre))) return centre;
    // Copies are dear, so those that only the way round can meet wait until it is needed.
    const std::vector<Obstacle> firm =
        firm_obstacles(context.bodies, build.box_at(centre).grown(straight_px));
    const auto way_round = [&](const Mask& walls, const std::function<bool(Pixel)>& is_wanted) {
        const std::vector<Obstacle> all_firm = firm_obstacles(context.bodies, everywhere);
        const BoundsIndex index;
        return reachable_free_place(centre, around, tuning, {walls, {all_firm, &index}}, is_wanted);
    };
    const auto straight = [&](const Barriers& barriers, int reach_px) {
        return nearest_free_place(centre, reach_px, around, tuning, barriers);
    };
    const auto anywhere = [](Pixel) { return true; };

    if (!around.blocked.any(build.box_at(centre))) {
        if (const auto place = straight({around.blocked, around.obstacles}, straight_px / 2)) return place;
        if (const auto place = straight({around.blocked, firm}, straight_px / 2)) return place;
        return way_round(around.blocked, anywhere);
    }
    // Under a solid tile that the rules have just set, the walls are those that the level began with.
    std::optional<Mask> first_solid;
    if (context.world.solid().at(centre)) {
        first_solid = context.world.level().solid;
        first_solid->keep(context.world.solid());
    }
    const Barriers barriers{first_solid ? *first_solid : context.world.solid(), firm};
    const auto safe = [&](Pixel place) { return is_safe(place, build, around); };
    const std::optional<Pixel> nearest = straight(barriers, straight_px);
    if (nearest && safe(*nearest)) return nearest;
    if (const auto place = way_round(barriers.walls, safe)) return place;
    return nearest ? nearest : way_round(barriers.walls, anywhere);
}

Pixel find_place_near(const CharacterContext& context, Pixel centre, const Tuning& tuning) {
    if (!context.world.solid().at(centre)) {
        if (const auto place = find_way_out(context, centre, tuning)) return *place;
    }
    const Surroundings around = context.surroundings();
    return safe_place(nearest_free_place(centre, max_coordinate_px, around, tuning).value_or(centre), centre,
                      build_of(context.settings, tuning), around);
}

// Each side moves out a pixel at a time, so the box can cross nothing. On a slope or in a bowl it may also
// rise by as much as it widens.
std::optional<Rect> grown_box(Rect box, Pixel size, const Surroundings& surroundings) {
    const auto take = [&](Rect strip) {
        if (!surroundings.is_free(strip)) return false;
        box = enclosing(box, strip);
        return true;
    };
    const auto widen = [&](Rect strip) {
        const int side = strip.x < box.x ? -1 : 1;
        return surroundings.ramp_rise(strip, side, surroundings.settings.character.max_step) == 0 &&
               take(strip);
    };
    const auto up = [&] { return take({box.x, box.y - 1, box.width, 1}); };
    while (box.height < size.y) {
        const Rect below = rows_under(box);
        if (!up() && (surroundings.has_platform(below) || !take(below))) return std::nullopt;
    }
    for (int rises_left = size.x - box.width; box.width < size.x;) {
        // This order keeps the centre where it is.
        Rect first{box.right(), box.y, 1, box.height};
        Rect second{box.x - 1, box.y, 1, box.height};
        if (box.width % 2 != 0) std::swap(first, second);
        if (widen(first) || widen(second)) continue;
        if (rises_left-- == 0 || !up()) return std::nullopt;
        --box.height;
    }
    return box;
}

}  // namespace rubble
