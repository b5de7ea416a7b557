#pragma once

#include <string>

#include "tests/server/sim/play.h"

namespace rubble {

inline constexpr int collapse_floor_y = 384;

/// 640 by 448, with collapse, and a solid floor from y = 384 down.
inline TestLevel collapsing_level() {
    TestLevel level = TestLevel(640, 448).solid({0, collapse_floor_y, 640, 64});
    level.settings.terrain.collapse = true;
    return level;
}

/// A slab that hangs from a solid ceiling by a thread, which cut_thread() carves through.
inline void hang_slab(TestLevel& level, Rect slab) {
    const int middle = slab.x + slab.width / 2;
    level.solid({middle - 8, slab.y - 13, 16, 8}).terrain({middle, slab.y - 5, 1, 5}).terrain(slab);
}

inline Command cut_thread(Rect slab) {
    return Carve{{slab.x + slab.width / 2, slab.y - 3}, 2};
}

inline const Piece& piece_in(const Play& play, std::size_t index = 0) {
    return *play.sim.world().pieces().at(index);
}

inline Vec2 piece_centre(const Play& play, std::size_t index = 0) {
    return play.view().pieces.at(index).pose.frame().to_world(piece_in(play, index).centre_of_mass);
}

inline std::int64_t pixels_in_pieces(const World& world) {
    std::int64_t pixels = 0;
    for (const auto& piece : world.pieces()) pixels += piece->pixels;
    return pixels;
}

inline const Event& first_event(const Play& play, EventType type) {
    static const Event none;
    const auto found = std::ranges::find(play.events, type, &Event::type);
    return found == play.events.end() ? none : *found;
}

/// Adds a material, and gives it to the ground in a rectangle.
inline MaterialId give_material(TestLevel& test, Material material, Rect ground = {}) {
    Level& level = test.level;
    level.materials.push_back(std::move(material));
    level.ground_materials.planes.resize(3, Mask(level.terrain.area()));
    Mask shape(ground);
    shape.fill(ground, true);
    const auto id = static_cast<MaterialId>(level.materials.size());
    level.ground_materials.paint(shape, {}, id);
    return id;
}

inline Command bullet_from(Vec2 from, Vec2 velocity) {
    return Shoot{from, velocity, weapon("bullet")};
}

}  // namespace rubble
