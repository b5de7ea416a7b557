#include "client/paint/weapon_art.h"

#include "client/paint/palette.h"

namespace rubble {
namespace {

constexpr Color steel_color = rgb(0xC3CCD9);
constexpr Color olive_color = rgb(0x6E9140);
constexpr Color clay_color = rgb(0xD9AC66);
constexpr Color flame_color = rgb(0xFF9A2E);

void draw_tube(const Pen& pen, float from, float to, float width, Color color) {
    pen.box({from - 0.7F, -width / 2 - 0.7F}, {to - from + 1.4F, width + 1.4F}, 1.4F, outline_color);
    pen.box({from, -width / 2}, {to - from, width}, 0.8F, color);
}

void draw_ball(const Pen& pen, Vec2 centre, float radius, Color color) {
    pen.disc(centre, radius + 0.8F, outline_color);
    pen.disc(centre, radius, color);
    pen.disc(centre - Vec2{radius, radius} * 0.3F, radius * 0.35F, lighter(color));
}

void draw_drill_bit(const Pen& pen, float base) {
    pen.polygon({{base - 0.5F, -3.6F}, {base + 8.5F, 0}, {base - 0.5F, 3.6F}}, outline_color);
    pen.polygon({{base, -2.6F}, {base + 6.5F, 0}, {base, 2.6F}}, steel_color);
    draw_tube(pen, base - 4, base, 4, accent_color);
}

}  // namespace

WeaponLook look_of(const Weapon& weapon) {
    if (weapon.fill_radius > 0) return WeaponLook::builder;
    if (weapon.drill > 0) return WeaponLook::drill;
    if (weapon.fragments > 0 || !weapon.selectable) return WeaponLook::cluster;
    if (weapon.bounce > 0) return WeaponLook::grenade;
    return weapon.blast_radius > 0 || weapon.carve_radius > 0 ? WeaponLook::rocket : WeaponLook::bullet;
}

void draw_held_weapon(const Pen& pen, WeaponLook look) {
    switch (look) {
        case WeaponLook::bullet:
            draw_tube(pen, 6, 11, 1.5F, steel_color);
            return draw_tube(pen, 1, 7, 2.6F, rgb(0x667085));
        case WeaponLook::rocket:
            draw_tube(pen, -4, 10, 3.2F, olive_color);
            return draw_tube(pen, 10, 12, 4.4F, rgb(0xD8483A));
        case WeaponLook::grenade: return draw_ball(pen, {6, 0}, 2.6F, olive_color);
        case WeaponLook::cluster: return draw_ball(pen, {6, 0}, 2.6F, rgb(0xD8483A));
        case WeaponLook::drill: return draw_drill_bit(pen, 6);
        case WeaponLook::builder:
            draw_tube(pen, 1, 8, 3, steel_color);
            return draw_ball(pen, {9, 0}, 2.4F, clay_color);
    }
}

void draw_projectile(const Pen& pen, WeaponLook look, double time_ticks) {
    const bool blink = static_cast<std::int64_t>(time_ticks / 4) % 2 == 0;
    switch (look) {
        case WeaponLook::bullet:
            pen.line({-16, 0}, {0, 0}, 2.6F, rgb(0xFFB030, 110));
            return pen.line({-6, 0}, {0, 0}, 2, rgb(0xFFF6C8));
        case WeaponLook::rocket:
            pen.glow({-8, 0}, 10, flame_color);
            pen.polygon({{-5, -2}, {-5, 2}, {blink ? -15.0F : -12.0F, 0}}, rgb(0xFFF0A0));
            pen.polygon({{-7, -4}, {-1, 0}, {-7, 4}}, outline_color);
            draw_ball(pen, {3.5F, 0}, 1.9F, rgb(0xD8483A));
            return draw_tube(pen, -5, 3, 3.2F, steel_color);
        case WeaponLook::grenade:
        case WeaponLook::cluster:
            draw_ball(pen, {}, 2.8F, look == WeaponLook::grenade ? olive_color : rgb(0xD8483A));
            return pen.glow({-3.5F, 0}, blink ? 5 : 3, accent_color);
        case WeaponLook::drill: return draw_drill_bit(pen, blink ? -2 : -3);
        case WeaponLook::builder: return draw_ball(pen, {}, 3.4F, clay_color);
    }
}

}  // namespace rubble
