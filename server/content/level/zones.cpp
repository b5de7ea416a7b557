#include "server/content/level/zones.h"

#include <algorithm>
#include <map>
#include <utility>

#include "common/core/polygon.h"
#include "common/protocol/level_check.h"

namespace rubble {
namespace {

constexpr float water_buoyancy = 1.7F;
constexpr float water_drag = 3;

/// Each run of a row, joined to the one above it if that has the same ends. It stops once it has too many.
std::vector<Rect> rectangles_of(const Mask& cells) {
    std::vector<Rect> rectangles;
    std::map<std::pair<int, int>, std::size_t> lowest_by_ends;
    cells.for_each_run([&](Rect run) {
        if (rectangles.size() > max_zones) return;
        const auto [above, is_new] = lowest_by_ends.try_emplace({run.x, run.width});
        if (!is_new && rectangles[above->second].bottom() == run.y) {
            ++rectangles[above->second].height;
        } else {
            above->second = rectangles.size();
            rectangles.push_back(run);
        }
    });
    return rectangles;
}

}  // namespace

Zone zone_of(Decor decor, std::string name, Polygon outline, const Attributes& properties) {
    const bool is_water = decor == Decor::water;
    return {std::move(name),
            std::move(outline),
            properties.real("gravity_scale", gravity_scale_range, 1),
            properties.real("drag", drag_range, is_water ? water_drag : 0),
            properties.real("buoyancy", buoyancy_range, is_water ? water_buoyancy : 0),
            properties.flag("climb", decor == Decor::ladder),
            properties.flag("draw", true)};
}

void add_layer_zones(LevelDraft& draft, const Layer& layer, const Mask& cells, const Attributes& properties) {
    const Level& level = draft.level;
    for (const Rect block : rectangles_of(cells)) {
        if (draft.layer_zones.size() > max_zones) return;
        const Polygon outline =
            box_polygon(to_vec(level.cell_corner(layer, {block.x, block.y})),
                        to_vec({block.width * level.tile_width, block.height * level.tile_height}));
        LevelDraft::checked_bounds(outline, properties.origin);
        Zone& zone = draft.layer_zones.emplace_back(zone_of(layer.decor, layer.name, outline, properties));
        zone.drawn = properties.flag("draw", false);
    }
}

void settle_layer_zones(LevelDraft& draft) {
    std::vector<Zone>& zones = draft.level.zones;
    std::vector<Rect> drawn;
    drawn.reserve(zones.size());
    for (const Zone& zone : zones) drawn.push_back(bounds_of(zone.outline));
    for (Zone& made : draft.layer_zones) {
        // The effects of zones add up, so water tiles under a zone of water would double its lift.
        const Rect bounds = bounds_of(made.outline);
        bool is_doubled = false;
        for (std::size_t i = 0; i < drawn.size() && !is_doubled; ++i)
            is_doubled = (made.climb ? zones[i].climb : zones[i].buoyancy > 0) && overlap(drawn[i], bounds);
        if (is_doubled) continue;
        if (zones.size() == max_zones) {
            return add_warning(
                draft.warnings, draft.origin,
                fmt::format(
                    "some of layer {} is only drawn, as the level has {} zones; draw it as larger rectangles",
                    in_quotes(made.name), max_zones));
        }
        zones.push_back(std::move(made));
    }
}

}  // namespace rubble
