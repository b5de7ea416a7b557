#include "client/render/hud.h"

#include <cmath>
#include <ranges>

#include <fmt/core.h>

#include "client/render/characters.h"
#include "client/render/palette.h"
#include "client/render/weapon_art.h"
#include "client/scene/characters.h"
#include "client/scene/figures.h"
#include "client/scene/sprites.h"
#include "common/world/entity_lookup.h"

namespace rubble {
namespace {

constexpr int max_news_lines = 5;
constexpr int max_message_lines = 3;
constexpr int max_value_lines = 12;
constexpr int max_weapon_slots = 9;

std::string value_text(const PublishedValue& value) {
    if (const auto integer = integer_of(value)) return std::to_string(*integer);
    if (const double* number = std::get_if<double>(&value)) return fmt::format("{:.6g}", *number);
    if (const bool* truth = std::get_if<bool>(&value)) return *truth ? "yes" : "no";
    return std::get<std::string>(value);
}

void draw_published_values(const Hud& hud, const View& view) {
    int line = 0;
    for (const auto& [key, value] : view.values) {
        if (line == max_value_lines) break;
        const float y = 22 + 26 * static_cast<float>(line++);
        const std::string words = value_text(value);
        const float key_width = hud.font.width(key, 13) + 8;
        hud.panel({10, y - 12}, {key_width + std::min(hud.font.width(words, 13), 240.0F) + 20, 23});
        hud.text({20, y}, key, {13, muted_color});
        hud.text({20 + key_width, y}, words, {13, white, Align::left, 250});
    }
}

/// A tile for each attribute that the level puts on display, in a row from `corner` and then above it.
void draw_display(const Hud& hud, const Scene& scene, const CharacterView& self, Vec2 corner, float right) {
    const AttributeSet* attributes = scene.view.attributes.find(self.name);
    if (attributes == nullptr) return;
    Vec2 at = corner;
    for (const DisplayItem& item : scene.world.level().display) {
        const auto found = attributes->values.find(item.attribute);
        if (found == attributes->values.end()) continue;
        const std::string words = value_text(found->second.value);
        const float width =
            std::min(std::max(hud.font.width(item.label, 10), hud.font.width(words, 17)), 150.0F) + 20;
        if (at.x > corner.x && at.x + width > right) at = {corner.x, at.y - 50};
        hud.panel(at, {width, 46});
        hud.text(at + Vec2{width / 2, 12}, item.label, {10, muted_color, Align::centre, 151});
        hud.text(at + Vec2{width / 2, 31}, words, {17, white, Align::centre, 151});
        at.x += width + 4;
    }
}

void draw_wind(const Hud& hud, int wind, float y) {
    const Pen pen = hud.pen.at({hud.size.x / 2, y});
    hud.panel({hud.size.x / 2 - 66, y - 11}, {132, 22});
    hud.text({hud.size.x / 2 - 56, y}, "wind", {11, muted_color});
    const Pen arrow = pen.at({20, 0}, wind < 0 ? 180 : 0);
    const float half = std::min(4 + std::abs(static_cast<float>(wind)) / 8, 30.0F);
    arrow.line({-half, 0}, {half, 0}, 3, rgb(0x8FD8FF));
    arrow.polygon({{half - 2, -6}, {half + 7, 0}, {half - 2, 6}}, rgb(0x8FD8FF));
}

std::string news_text(const Event& event) {
    const std::string& victim = event.player.empty() ? event.text : event.player;
    switch (event.type) {
        case EventType::joined: return event.player + " joined";
        case EventType::left: return event.player + " left";
        case EventType::out_of_bounds:
            return event.player.empty() ? "" : event.player + " fell out of the world";
        case EventType::death:
            if (event.by.empty()) return "";
            if (event.by == victim) return victim + " blew up";
            return event.by + " got " + (victim.empty() ? "an enemy" : victim);
        default: return "";
    }
}

}  // namespace

Hud::Hud(Surface& screen, Font& typeface)
    : pen(screen, {}, scale_for(screen.size())), size(screen.size() * (1 / pen.scale())), font(typeface) {}

float Hud::scale_for(Vec2 screen) {
    return std::max(0.75F, std::min(screen.x / 1280, screen.y / 720));
}

void Hud::panel(Vec2 corner, Vec2 extent) const {
    pen.box(corner, extent, 7, panel_color);
}

std::string clock_text(double ticks) {
    const auto seconds = static_cast<std::int64_t>(std::max(0.0, ticks) / ticks_per_second);
    return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

void draw_match_status(const Hud& hud, const Scene& scene) {
    const RoundView& round = scene.view.round;
    const float middle = hud.size.x / 2;
    float y = 10;
    if (round.ends_at != 0 && !round.over) {
        hud.panel({middle - 42, y}, {84, 30});
        hud.text({middle, y + 15}, clock_text(round.ends_at - scene.time + ticks_per_second - 1),
                 {19, white, Align::centre});
        y += 34;
    }
    float x = middle - 26 * static_cast<float>(round.team_scores.size()) + 2;
    for (std::size_t team = 0; team < round.team_scores.size(); ++team, x += 52) {
        hud.pen.box({x, y}, {48, 26}, 7, darker(player_colors[team % player_colors.size()], 0.15F));
        hud.text({x + 24, y + 13}, std::to_string(round.team_scores[team]), {16, white, Align::centre});
    }
    if (!round.team_scores.empty()) y += 30;
    if (round.wind != 0) draw_wind(hud, round.wind, y + 11);
    draw_published_values(hud, scene.view);
}

void draw_loadout(const Hud& hud, const Scene& scene, Atlas& atlas, float bottom) {
    const CharacterView* self = scene.protagonist();
    if (self == nullptr) return;
    if (self->is_bodiless) return draw_display(hud, scene, *self, {10, bottom - 46}, hud.size.x - 10);
    hud.panel({10, bottom - 46}, {200, 46});
    hud.text({22, bottom - 32}, name_of(*self, scene.view),
             {13, lighter(color_of(*self), 0.55F), Align::left, 110});
    hud.text({198, bottom - 32}, self->alive ? std::to_string(self->health) : "down",
             {13, white, Align::right});
    draw_health_bar(
        hud.pen, {22, bottom - 19}, {176, 9},
        static_cast<float>(self->health) / static_cast<float>(settings_of(*self, scene.settings).health));

    const std::vector<Weapon>& weapons = scene.settings.weapons;
    int count = 0;
    for (std::size_t index = 0; index < weapons.size(); ++index)
        count += self->may_select(weapons, index) ? 1 : 0;
    float x = hud.size.x - 6 - 66 * static_cast<float>(std::min(count, max_weapon_slots));
    draw_display(hud, scene, *self, {214, bottom - 46}, x - 4);
    int slot = 0;
    for (std::size_t index = 0; index < weapons.size() && slot < max_weapon_slots; ++index) {
        const bool held = index == self->weapon;
        // The last slot goes to the weapon in hand, if that lies beyond the others.
        if (!self->may_select(weapons, index) || (slot == max_weapon_slots - 1 && index < self->weapon))
            continue;
        hud.pen.box({x, bottom - 46}, {62, 46}, 7, held ? rgb(0x3C4A78, 235) : panel_color);
        if (held) hud.pen.line({x + 8, bottom - 2}, {x + 54, bottom - 2}, 2, accent_color);
        if (const std::optional<Figure> icon = icon_of(weapons[index], scene.world.level(), {40, 24})) {
            atlas.draw(hud.pen.at({x + 33, bottom - 30}), scene.world, *icon);
        } else {
            draw_held_weapon(hud.pen.at({x + 23, bottom - 27}, -20, 1.8F), look_of(weapons[index]));
        }
        hud.text({x + 5, bottom - 38}, std::to_string(++slot), {9, muted_color});
        hud.text({x + 31, bottom - 10}, weapons[index].name,
                 {10, held ? accent_color : white, Align::centre, 62});
        x += 66;
    }
}

void draw_news(const Hud& hud, const Scene& scene, const std::deque<Event>& events) {
    const CharacterView* self = scene.protagonist();
    int news_lines = 0;
    int message_lines = 0;
    for (const Event& event : std::views::reverse(events)) {
        const auto age_s = static_cast<float>((scene.time - event.tick) * tick_seconds);
        const bool is_error = event.type == EventType::script_error;
        const bool is_for_us = event.player.empty() || (self != nullptr && self->name == event.player);
        if ((is_error || (event.type == EventType::message && is_for_us)) &&
            message_lines < max_message_lines) {
            hud.text(
                {hud.size.x / 2, hud.size.y - 110 - 26 * static_cast<float>(message_lines++)}, event.text,
                {18, faded(is_error ? rgb(0xFF8A7A) : white, 5 - age_s), Align::centre, hud.size.x - 40});
        }
        const std::string words = news_text(event);
        if (words.empty() || news_lines == max_news_lines) continue;
        hud.text({14, hud.size.y - 130 - 19 * static_cast<float>(news_lines++)}, words,
                 {12, faded(white, 4 - age_s), Align::left, 320});
    }
}

void draw_banner(const Hud& hud, std::string_view words) {
    const float width = std::min(hud.font.width(words, 28) + 60, hud.size.x - 20);
    hud.panel({(hud.size.x - width) / 2, hud.size.y * 0.18F - 26}, {width, 52});
    hud.text({hud.size.x / 2, hud.size.y * 0.18F}, words, {28, accent_color, Align::centre, width - 20});
}

}  // namespace rubble
