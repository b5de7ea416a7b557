#include "server/sim/characters/safe_place.h"

#include <cstdlib>
#include <limits>

#include "common/world/medium.h"

namespace rubble {
namespace {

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

}  // namespace

bool has_ground_below(Pixel centre, const Build& build, const Surroundings& surroundings) {
    Rect shaft = build.box_at(centre);
    const int soles = shaft.bottom();
    shaft.height = std::max(shaft.height, surroundings.blocked.area().bottom() - shaft.y);
    const std::vector<ActiveZone> zones = active_zones(*surroundings.level);
    const auto catches = [&](const ActiveZone& near) {
        return (near.zone->climb || near.zone->buoyancy >= near.zone->gravity_scale) &&
               overlap(near.bounds, shaft);
    };
    return !surroundings.is_free(shaft) || std::any_of(zones.begin(), zones.end(), catches) ||
           surroundings.has_platform({shaft.x, soles, shaft.width, shaft.bottom() - soles});
}

Pixel safe_place(Pixel centre, Pixel near, const Build& build, const Surroundings& surroundings) {
    const bool floats = build.gravity <= 0 && centre.y <= surroundings.blocked.area().bottom();
    if (floats || has_ground_below(centre, build, surroundings)) return centre;
    return FootingSearch(near, build, surroundings).run().value_or(centre);
}

}  // namespace rubble
