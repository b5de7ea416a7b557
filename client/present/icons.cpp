#include "client/present/icons.h"

#include <algorithm>
#include <array>

#include "client/paint/pen.h"
#include "client/paint/weapon_art.h"

namespace rubble {
namespace {

struct Icon {
    std::string_view name;
    /// About the origin, within 10 each way.
    void (*draw)(const Pen& pen);
};

void draw_arrow_icon(const Pen& pen) {
    pen.line({-8, 0}, {2, 0}, 3.5F, white);
    pen.polygon({{1, -7}, {10, 0}, {1, 7}}, white);
}

// clang-format off
constexpr auto icons = std::to_array<Icon>({
    {"@menu", [](const Pen& pen) { for (const float y : {-6.0F, 0.0F, 6.0F}) pen.line({-7, y}, {7, y}, 2.4F, white); }},
    {"@close", [](const Pen& pen) { for (const float y : {-6.0F, 6.0F}) pen.line({-6, y}, {6, -y}, 2.4F, white); }},
    {"@chat", [](const Pen& pen) {
         pen.box({-9, -8}, {18, 13}, 4, white);
         pen.polygon({{-5, 4}, {1, 4}, {-6, 9.5F}}, white);
     }},
    {"@scores", [](const Pen& pen) {
         for (const Vec2 top : {Vec2{-9, -2}, {-2.5F, -8}, {4, 1}}) pen.box(top, {5, 8 - top.y}, 1, white);
     }},
    {"@follow", [](const Pen& pen) {
         pen.disc({0, -4.5F}, 4.2F, white);
         pen.box({-7.5F, 1.5F}, {15, 7.5F}, 3.7F, white);
     }},
    {"@play", [](const Pen& pen) { pen.polygon({{-6, -8}, {8, 0}, {-6, 8}}, white); }},
    {"@pause", [](const Pen& pen) { for (const float x : {-6.5F, 1.5F}) pen.box({x, -8}, {5, 16}, 1, white); }},
    {"@right", draw_arrow_icon},
    {"@left", [](const Pen& pen) { draw_arrow_icon(pen.at({}, 180)); }},
});
// clang-format on

/// In the order of WeaponLook. They are numbered on from the others.
constexpr auto weapon_icon_names =
    std::to_array<std::string_view>({"@bullet", "@rocket", "@grenade", "@cluster", "@drill", "@builder"});

constexpr Rect icon_area{0, 0, 40, 40};
constexpr Rect weapon_icon_area{0, 0, 80, 48};

}  // namespace

std::optional<Sprite> icon_named(std::string_view name, const Level& level) {
    if (const std::optional<std::uint32_t> own = level.presentation.icon; own && name == "@game")
        return Sprite{*own, {0, 0, level.pictures.at(*own).width, level.pictures.at(*own).height}};
    const auto plain = static_cast<std::size_t>(std::ranges::find(icons, name, &Icon::name) - icons.begin());
    if (plain < icons.size()) return Sprite{first_icon + static_cast<std::uint32_t>(plain), icon_area};
    const auto look =
        static_cast<std::size_t>(std::ranges::find(weapon_icon_names, name) - weapon_icon_names.begin());
    if (look == weapon_icon_names.size()) return std::nullopt;
    return Sprite{first_icon + static_cast<std::uint32_t>(icons.size() + look), weapon_icon_area};
}

std::string icon_name_of(const Weapon& weapon) {
    return std::string(weapon_icon_names.at(static_cast<std::size_t>(look_of(weapon))));
}

std::optional<Surface> paint_icon(std::uint32_t picture, float share) {
    const std::size_t index = picture - first_icon;
    if (picture < first_icon || index >= icons.size() + weapon_icon_names.size()) return std::nullopt;
    const Rect area = index < icons.size() ? icon_area : weapon_icon_area;
    const Pixel size = rounded(to_vec({area.width, area.height}) * share);
    Surface surface(std::max(size.x, 1), std::max(size.y, 1));
    if (index < icons.size()) {
        icons[index].draw(Pen(surface, surface.size() * 0.5F, 2 * share));
    } else {
        draw_held_weapon(Pen(surface, {}, share).at({21, 31}, -20, 3.8F),
                         static_cast<WeaponLook>(index - icons.size()));
    }
    return surface;
}

}  // namespace rubble
