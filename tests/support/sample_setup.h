#pragma once

#include "common/core/png.h"
#include "common/core/polygon.h"
#include "common/world/match_setup.h"

namespace rubble {

/// A small level in which no field has its default, so that a codec that drops one is found out.
inline Level sample_level() {
    const Color red{200, 10, 20, 255};
    const Sprite sprite{0, {1, 2, 8, 8}, {true, false, true}};
    const Polygon box = box_polygon({-10, -4}, {20, 8});
    const Figure figure{{3, 4}, 15, sprite, {-1, -2}, {8, 9}, box, red};
    Mask tile_shape({0, 0, 8, 8});
    tile_shape.fill({0, 2, 8, 6}, true);
    Mask tile_opaque({0, 0, 8, 8});
    tile_opaque.fill({0, 0, 7, 8}, true);

    Level level{"sample", {-16, -8, 200, 130}, 8, 8, red, {5, 6}, true, true, 7};
    level.pictures = {{16, 12, encode_png(Image(16, 12, red)), white}};
    level.tile_kinds = {{sprite, {0, 0, 8, 8}, tile_shape, tile_opaque, {{"debris.impulse", 200}}}};
    level.layers = {{"wall",
                     LayerKind::objects,
                     Role::breakable,
                     false,
                     0.5F,
                     red,
                     {0.5F, 2},
                     true,
                     true,
                     {2, 3},
                     {-1, 2, 3, 2},
                     {1, 0, 1, 1, 1, 0},
                     {figure}}};
    level.terrain = level.solid = Mask(level.bounds);
    level.terrain.fill({-16, 60, 200, 50}, true);
    level.solid.fill({-16, 110, 200, 12}, true);
    level.seesaws = {{"plank",
                      SeesawMode::rigid,
                      {100, 30},
                      5,
                      {{box}, {figure}},
                      {{120, 30}},
                      true,
                      45,
                      2,
                      {{"seesaw.max_angle", 20}}}};
    level.props = {{"target", PropClass::enemy, {150, 20}, 10, {{box}, {figure}}, 3, 0.25F, 40}};
    level.spawns = {{{60, 10}, 2}};
    level.zones = {{"hill", box}};
    return level;
}

inline MatchSetup sample_setup() {
    MatchSetup setup{std::make_shared<const Level>(sample_level()),
                     {},
                     0xFEDCBA9876543210,
                     Script{"game.lua", "-- no rules\n"}};
    setup.settings.physics.gravity = 700.125;
    setup.settings.debris.one_way = true;
    Weapon& mortar = setup.settings.weapons.emplace_back("mortar");
    mortar.fragments = 3;
    mortar.fragment = "grenade";
    return setup;
}

}  // namespace rubble
