#pragma once

#include "common/core/polygon.h"
#include "tests/support/scenes.h"

// More things to put in a TestLevel.
namespace rubble {

inline void add_platform(TestLevel& level, Rect rect) {
    if (level.level.platforms.area().empty()) level.level.platforms = Mask(level.level.terrain.area());
    level.level.platforms.fill(rect, true);
}

inline Zone& add_zone(TestLevel& level, Rect rect) {
    return level.level.zones.emplace_back(
        Zone{.outline = box_polygon(to_vec({rect.x, rect.y}), to_vec({rect.width, rect.height}))});
}

inline void add_water(TestLevel& level, Rect rect) {
    Zone& water = add_zone(level, rect);
    water.drag = 4;
    water.buoyancy = 2;
}

/// A level seesaw that travels by `way` and back.
inline void add_lift(TestLevel& level, Rect box, Vec2 way, float px_per_s) {
    SeesawDefinition& lift = level.seesaw(box);
    lift.path = {lift.pivot + way};
    lift.travel_px_per_s = px_per_s;
    lift.overrides = {{"seesaw.max_angle", 0}};
}

inline MaterialId add_material(TestLevel& level, const Material& material) {
    level.level.materials.push_back(material);
    return static_cast<MaterialId>(level.level.materials.size());
}

}  // namespace rubble
