#include "client/render/characters.h"

#include <cmath>

#include "client/paint/palette.h"
#include "client/paint/weapon_art.h"
#include "client/scene/characters.h"
#include "client/scene/positions.h"

namespace rubble {
namespace {

/// The art is drawn for a box this high, and scaled to the character's.
constexpr float character_art_height = 20;
constexpr float walk_cycle_px = 26;
constexpr Color skin_color = rgb(0xFFD7AE);

void draw_leg(const Pen& pen, float hip_x, Vec2 foot, float facing, Color color) {
    pen.line({hip_x, 4}, foot, 3.6F, outline_color);
    pen.line({hip_x, 4}, foot - Vec2{0, 0.8F}, 2.2F, color);
    pen.line(foot, foot + Vec2{facing * 1.4F, 0}, 2.8F, outline_color);
}

void draw_legs(const Pen& pen, const CharacterView& character, Color color, float facing, bool climbs) {
    // The phase follows the ground covered, so feet never skate and a paused picture is right.
    const float phase = position_of(character).x / walk_cycle_px * 2 * static_cast<float>(pi);
    for (const float side : {-1.0F, 1.0F}) {
        Vec2 foot{side * 2, 8.5F};
        if (climbs) {
            const float rung = position_of(character).y / walk_cycle_px * 3 * static_cast<float>(pi);
            foot = {side * 2.6F, 7 + 1.5F * side * std::sin(rung)};
        } else if (!character.state.grounded) {
            foot = {side * 3.2F, side == facing ? 6.2F : 8};
        } else if (character.move != 0) {
            foot = {side * 3.6F * std::sin(phase), 8.5F - 2 * std::max(0.0F, side * std::cos(phase))};
        }
        draw_leg(pen, side * 1.5F, foot, facing, darker(color, 0.45F));
    }
}

void draw_head(const Pen& pen, Color color, float facing, float gaze) {
    pen.disc({0, -5.6F}, 5.3F, outline_color);
    pen.disc({0, -5.6F}, 4.5F, color);
    pen.line({facing * -2.2F, -8}, {facing * -0.4F, -9}, 1.2F, lighter(color, 0.55F));
    pen.box({facing * 1.2F - 3.2F, -6.8F}, {6.4F, 5}, 2.2F, skin_color);
    for (const float eye : {0.4F, 2.9F}) {
        pen.line({facing * eye, gaze - 5}, {facing * eye, gaze - 4.2F}, 1.2F, outline_color);
    }
    pen.line({facing * -2.2F, -6.9F}, {facing * 5, -6.9F}, 1.1F, darker(color, 0.55F));
}

float facing_of(const CharacterView& character) {
    return std::abs(degrees_of(character.aim)) > 90 ? -1 : 1;
}

void draw_plain_body(const Pen& pen, const CharacterView& character, const Level& level) {
    const Color color = color_of(character, level);
    draw_legs(pen, character, color, facing_of(character), is_on_ladder(character, level));
    pen.box({-4.6F, -2.6F}, {9.2F, 8.6F}, 3, outline_color);
    pen.box({-3.8F, -1.8F}, {7.6F, 7}, 2.3F, color);
    draw_head(pen, color, facing_of(character), Rotation::of_degrees(degrees_of(character.aim)).sin * 0.7F);
}

void draw_plain_weapon(const Pen& pen, const CharacterView& character, const Weapon& weapon) {
    const float facing = facing_of(character);
    const Pen arm = pen.at({facing * 2, 2}, degrees_of(character.aim));
    draw_held_weapon(arm.at({1.5F, 0}, 0, 0.85F), look_of(weapon));
    arm.disc({3, facing}, 1.9F, outline_color);
    arm.disc({3, facing}, 1.3F, skin_color);
}

}  // namespace

void draw_character(const Pen& world, const CharacterView& character, const Scene& scene,
                    const Sprites& sprites, Atlas& atlas) {
    if (!character.alive) return;
    const auto height_px = static_cast<float>(settings_of(character, scene.settings).height);
    const Pen pen = world.at(position_of(character), 0, height_px / character_art_height);
    const bool is_seen = pen.sees({}, character_art_height);
    if (const std::optional<Figure> body = sprites.character(character, scene.view, scene.time)) {
        atlas.draw(world, scene.world, *body);
    } else if (is_seen) {
        draw_plain_body(pen, character, scene.world.level());
    }
    if (const std::optional<Figure> weapon = sprites.held_weapon(character, scene.time)) {
        atlas.draw(world, scene.world, *weapon);
    } else if (is_seen && is_armed(character, scene.settings)) {
        draw_plain_weapon(pen, character, scene.settings.weapons[character.weapon]);
    }
}

}  // namespace rubble
