#include "client/present/hud.h"

#include <algorithm>
#include <cmath>

#include "client/paint/palette.h"
#include "client/present/stock_panels.h"
#include "client/scene/characters.h"
#include "client/scene/figures.h"
#include "client/scene/positions.h"

namespace rubble {
namespace {

// In the display's units.
constexpr float stick_side = 108;
constexpr float thumb_button_side = 56;
/// Below an upright picture, for the controls and the weapons.
constexpr float deck_height = 192;
/// What the controls take of a screen on its side: at the left, at the right, and at the bottom.
constexpr float left_thumb_width = 124;
constexpr float right_thumb_width = 190;
constexpr float weapons_height = 56;
/// Less needed panels are left out, rather than be far from their places.
constexpr float short_reach = 150;
/// Past this many lines of text in a frame, the rules' other panels are left out.
constexpr std::size_t max_measured_lines = 4'000;

/// For chat, since a phone's keyboard covers the bottom. The toolbar pushes it down.
constexpr Anchoring by_toolbar{.anchor = {0, 0}, .offset = {0, 30}, .least_size = 0.7F};

constexpr Color deck_color = rgb(0x232A45);
constexpr Color thumb_color = rgb(0x141826, 120);
constexpr Color thumb_rim_color = rgb(0xFFFFFF, 110);

struct MarkStyle {
    Color color;
    float height = 0;
};

MarkStyle mark_style(EventType type) {
    switch (type) {
        case EventType::round_started:
        case EventType::round_ended: return {white, 15};
        case EventType::script_error: return {rgb(0xFF2BD6), 15};
        case EventType::death:
        case EventType::out_of_bounds: return {rgb(0xF0413A), 12};
        case EventType::joined:
        case EventType::left: return {rgb(0x5BDB57), 12};
        case EventType::explosion: return {rgb(0xFF9F2E), 7};
        case EventType::tile_broken:
        case EventType::carved: return {rgb(0xC9B08A), 4};
        default: return {};
    }
}

class Hud {
public:
    Hud(DisplayLayout& layout, const HudSources& sources)
        : layout_(layout),
          from_(sources),
          stock_(layout, sources),
          game_(sources.scene.world.level().presentation),
          size_(layout.area().size * (1 / layout.scale())),
          is_touched_(sources.controls.device == Controls::Device::touch),
          has_thumbs_(is_touched_ && sources.seat == Seat::player),
          is_upright_(sources.viewport.size.y > sources.viewport.size.x),
          is_small_(size_.x < 700 || size_.y < 420) {}

    /// The most needed first.
    void add_all() {
        if (has_thumbs_) add_thumbs();
        if (from_.has_toolbar) place("toolbar", stock_.toolbar(), {{0, 0}});
        if (from_.extras.timeline) add_transport(*from_.extras.timeline);
        if (from_.conversation.draft) place("chat", stock_.chat_line(std::min(size_.x, 420.0F)), by_toolbar);
        if (has_thumbs_) add_custom_buttons();

        place("round", stock_.round(),
              {.anchor = {size_.x < 440 && from_.has_toolbar ? 1 : 0.5F, 0},
               .reach = 2 * short_reach,
               .least_size = 0.7F});
        if (from_.controls.help == Controls::Help::open) add_open_help();
        add_results();
        if (from_.conversation.menu) add_menu(*from_.conversation.menu);
        add_rules_panels(true);
        add_loadout();
        // One's own character is usually in the middle of the picture.
        const Vec2 middle = framing().size * 0.5F;
        layout_.keep_clear({middle - units(30, 36), units(60, 56)});
        add_rules_panels(false);
        if (!is_small_ && !shows_scoreboard())
            place("leaders", stock_.leaders(), {.anchor = {1, 0}, .reach = short_reach});
        for (const std::size_t lines : {is_small_ ? 3 : 12, 3, 1}) {
            if (place("values", stock_.values(lines), {.anchor = {0, 0}, .reach = short_reach})) break;
        }
        add_words();
        if (from_.extras.panel) place("extra", *from_.extras.panel, {.anchor = {1, 0}, .least_size = 0.5F});
        if (from_.controls.help == Controls::Help::introducing) add_introduction();
    }

private:
    /// Returns false only if it found no room.
    bool place(const std::string& name, const Widget& panel, const Anchoring& placement) {
        return panel.children.empty() || layout_.place(name, panel, placement);
    }

    Framing framing() const { return framing_of(from_.viewport, from_.seat, from_.controls.device); }

    Vec2 units(float x, float y) const { return Vec2{x, y} * layout_.scale(); }

    bool shows_scoreboard() const {
        return game_.hud.scores &&
               (from_.controls.shows_scores() || (from_.scene.view.round.over && game_.hud.banner));
    }

    // Touch controls.

    /// Covers what the camera shows beyond the level to keep the character clear of the thumbs.
    void add_deck() {
        const Vec2 screen = from_.viewport.size;
        const Rect bounds = from_.scene.world.level().bounds;
        const Vec2 first = from_.camera.to_screen(to_vec({bounds.x, bounds.y}));
        const Vec2 last = from_.camera.to_screen(to_vec({bounds.right(), bounds.bottom()}));
        const float top = std::clamp(last.y, 0.0F, framing().size.y);
        layout_.fill({{0, top}, {screen.x, screen.y - top}}, 0, deck_color);
        if (last.x - first.x < screen.x) return;
        layout_.fill({{}, {first.x, top}}, 0, deck_color);
        layout_.fill({{last.x, 0}, {screen.x - last.x, top}}, 0, deck_color);
    }

    void add_thumbs() {
        add_deck();
        const CharacterView* self = from_.scene.protagonist();
        const bool shoots = self != nullptr && is_armed(*self, from_.scene.settings);
        add_stick(Intent::move_stick, "move", {{0, 1}, units(6, -6)});
        add_stick(Intent::aim_stick, shoots ? "shoot" : "aim", {{1, 1}, units(-6, -6)});
        add_thumb_button(Intent::jump, "", "Jump", {{1, 1}, units(-stick_side - 16, -2)});
        if (from_.scene.settings.terrain.click_radius > 0)
            add_thumb_button(Intent::carve, "", "Dig",
                             {{1, 1}, units(-stick_side - 12, -thumb_button_side - 10)});
    }

    /// In rows above the right thumb.
    void add_custom_buttons() {
        const float above = is_upright_ ? deck_height + 42 : 2 * thumb_button_side + 16;
        const auto count = std::ranges::count(game_.controls, true, &CustomControl::has_button);
        const float side = count > 3 ? 44 : thumb_button_side;
        const int columns =
            std::max(static_cast<int>((is_upright_ ? size_.x : right_thumb_width + 6) / (side + 5)), 1);
        int place = 0;
        for (const CustomControl& control : game_.controls) {
            if (!control.has_button) continue;
            const Vec2 back = to_vec({place % columns, place / columns}) * (side + 5);
            add_thumb_button(Intent::control, control.name, control.label,
                             {{1, 1}, units(-back.x, -above - back.y)}, side);
            ++place;
        }
    }

    std::optional<Box> reserve(Intent action, const std::string& argument, const std::string& label,
                               float side, Anchoring placement) {
        const std::string command = command_of(action);
        placement.least_size = 0.6F;
        return layout_.reserve({.name = command.substr(1) + (argument.empty() ? "" : ":" + argument),
                                .text = label,
                                .command = command,
                                .args = argument},
                               {side, side}, placement);
    }

    void add_stick(Intent stick, const std::string& label, const Anchoring& placement) {
        const std::optional<Box> base = reserve(stick, "", label, stick_side, placement);
        if (!base) return;
        const float side = base->size.x;
        layout_.fill(*base, side, thumb_color, thumb_rim_color, 2 * layout_.scale());
        layout_.write(base->centre() + Vec2{0, side * 0.34F}, label, side * 0.1F, muted_color, side);
        const Box knob{base->centre() + from_.controls.tilt(stick) * (side * 0.29F), {}};
        layout_.fill(knob.grown(side * 0.21F), side,
                     from_.controls.is_held(stick) ? accent_color : rgb(0xFFFFFF, 150));
    }

    void add_thumb_button(Intent action, const std::string& argument, const std::string& label,
                          const Anchoring& placement, float side = thumb_button_side) {
        const std::optional<Box> box = reserve(action, argument, label, side, placement);
        if (!box) return;
        const bool is_held = from_.controls.is_held(action, argument);
        layout_.fill(*box, box->size.x, is_held ? rgb(0xB8932A, 230) : rgb(0x3C4A78, 190), thumb_rim_color,
                     1.5F * layout_.scale());
        // A long label is on two lines, in smaller letters.
        const std::size_t space = label.size() > 6 ? label.find(' ') : std::string::npos;
        const float size = box->size.x * (label.size() > 5 ? 0.18F : 0.23F);
        const float room = box->size.x * 0.92F;
        if (space == std::string::npos) return layout_.write(box->centre(), label, size, white, room);
        layout_.write(box->centre() - Vec2{0, size * 0.6F}, label.substr(0, space), size, white, room);
        layout_.write(box->centre() + Vec2{0, size * 0.6F}, label.substr(space + 1), size, white, room);
    }

    // Panels.

    void add_transport(const Timeline& timeline) {
        place("transport", stock_.transport(timeline, size_.x), {.anchor = {0.5F, 1}, .least_size = 0.4F});
        const DisplayRegion* region = layout_.display().region("timeline");
        if (region == nullptr) return;
        const float unit = region->box.size.y / 32;
        const Box track{{region->box.corner.x, region->box.centre().y + 3 * unit},
                        {region->box.size.x, 6 * unit}};
        const auto along = [&](double tick) {
            const double share =
                (tick - timeline.first_tick) / std::max<Tick>(timeline.last_tick - timeline.first_tick, 1);
            return track.size.x * static_cast<float>(std::clamp(share, 0.0, 1.0));
        };
        for (const TimelineMark& mark : timeline.marks) {
            const MarkStyle style = mark_style(mark.type);
            const float height = style.height * unit;
            layout_.fill(
                {track.corner + Vec2{along(mark.tick) - unit, -2 * unit - height}, {2 * unit, height}}, 0,
                style.color);
        }
        const float played = along(from_.scene.time);
        layout_.fill(track, 3 * unit, rgb(0x4A5578));
        layout_.fill({track.corner, {played, track.size.y}}, 3 * unit, accent_color);
        layout_.fill(Box{track.corner + Vec2{played, 3 * unit}, {}}.grown(7 * unit), 7 * unit, white);
    }

    void add_open_help() {
        const Anchoring placement{.anchor = {0.5F, 0.3F}, .least_size = 0.7F};
        const float narrow = std::min(size_.x, 330.0F);
        for (const std::size_t bytes : {max_help_bytes, std::size_t{400}, std::size_t{120}}) {
            if (place("help", stock_.help(1, bytes, narrow), placement)) return;
            if (size_.x >= 560 && place("help", stock_.help(2, bytes, 560), placement)) return;
        }
        // Its buttons may be the only way out.
        place("help", stock_.help(0, 0, narrow), {.anchor = placement.anchor, .least_size = 0.3F});
    }

    void add_introduction() {
        const Anchoring placement{.anchor = {is_touched_ ? 0.5F : 1, 0}, .least_size = 0.7F};
        for (const std::size_t bytes : {max_help_bytes, std::size_t{400}, std::size_t{120}}) {
            if (place("help", stock_.help(1, bytes, std::min(size_.x, is_upright_ ? 330.0F : 270.0F)),
                      placement))
                return;
        }
    }

    void add_results() {
        const Anchoring high{.anchor = {0.5F, is_small_ ? 0 : 0.14F}, .least_size = 0.5F};
        place("banner", stock_.banner(), high);
        if (!shows_scoreboard()) return;
        const auto columns = static_cast<std::size_t>(std::max(1.0F, size_.x / 320));
        const auto most_rows = static_cast<std::size_t>(std::max(1.0F, size_.y * 0.55F / 21));
        // Beside an open menu it may have to be short.
        const Vec2 anchor{0.5F, is_small_ ? 0 : 0.3F};
        for (std::size_t rows = from_.conversation.menu && is_small_ ? 3 : most_rows; rows > 0;
             rows = rows * 3 / 4) {
            if (place("scores", stock_.scoreboard(rows, is_small_ ? 1 : columns),
                      {.anchor = anchor, .least_size = 0.8F}))
                return;
        }
    }

    /// Right of the middle, which is where one's own character stands.
    void add_menu(Menu& menu) {
        const Anchoring placement{.anchor = is_upright_ ? Vec2{0.5F, 0} : Vec2{0.72F, 0.35F},
                                  .least_size = 0.85F};
        const float narrow = std::min(size_.x, is_small_ ? 240.0F : 300.0F);
        const float wide = std::min(size_.x, is_upright_ ? 400.0F : 330.0F);
        for (const std::size_t page_size : {9, 5, 3, 1}) {
            menu.page_size = page_size;
            // On an upright phone, two columns end above the character.
            if (has_thumbs_ && is_upright_ && place("menu", stock_.menu(menu, 2, wide), placement)) return;
            if (place("menu", stock_.menu(menu, 1, narrow), placement) ||
                place("menu", stock_.menu(menu, 2, wide), placement))
                return;
        }
        place("menu", stock_.menu(menu, 2, narrow), {.anchor = placement.anchor, .least_size = 0.3F});
    }

    void add_loadout() {
        if (!has_thumbs_) {
            place("weapons", stock_.weapons(size_.x, 62),
                  {.anchor = {1, 1}, .reach = short_reach, .least_size = 0.7F});
            place("vitals", stock_.vitals(std::min(size_.x, 600.0F)),
                  {.anchor = {0, 1}, .reach = short_reach, .least_size = 0.7F});
            return;
        }
        const float room = is_upright_ ? size_.x : size_.x - left_thumb_width - right_thumb_width;
        const Vec2 offset =
            is_upright_ ? units(0, 60 - deck_height) : units((left_thumb_width - right_thumb_width) / 2, 0);
        place("weapons", stock_.weapons(room, 50), {{0.5F, 1}, offset, short_reach, 0.7F});
        if (is_upright_) {
            place("vitals", stock_.vitals(size_.x),
                  {{0, 1}, units(0, 3 - deck_height), 2 * short_reach, 0.7F});
        } else {
            place("vitals", stock_.vitals(size_.x / 2 - 84), {{1, 0}, {}, 2 * short_reach, 0.7F});
        }
    }

    /// Those in the centre, such as a shop or an end screen, are more needed than the others.
    void add_rules_panels(bool in_centre) {
        const std::vector<const PanelCue*> all = panels_for(from_.scene.view, from_.viewer);
        for (int anchor = 0; anchor <= static_cast<int>(PanelAnchor::bottom_right); ++anchor) {
            if ((static_cast<PanelAnchor>(anchor) == PanelAnchor::centre) != in_centre) continue;
            std::vector<const PanelCue*> stack = all;
            std::erase_if(stack,
                          [&](const PanelCue* panel) { return static_cast<int>(panel->anchor) != anchor; });
            add_stack(stack, to_vec({anchor % 3, anchor / 3}) * 0.5F);
        }
    }

    bool has_budget() const { return layout_.lines_measured() < max_measured_lines; }

    void add_stack(std::vector<const PanelCue*>& stack, Vec2 anchor) {
        const float max_width =
            has_thumbs_ && !is_upright_ ? size_.x - left_thumb_width - right_thumb_width : 560;
        // Each is placed beyond the one before, so a stack at the bottom is built upwards.
        const float way = anchor.y == 1 ? -1 : 1;
        if (way < 0) std::ranges::reverse(stack);
        const Box area = layout_.area();
        float height = -layout_.gap();
        for (const PanelCue* panel : stack) {
            if (anchor.y == 0.5F && has_budget())
                height += layout_.size_of(panel->root, max_width).y + layout_.gap();
        }
        // The middle and the bottom are those of the picture, above the controls of an upright phone.
        const float usable =
            area.size.y - (has_thumbs_ && is_upright_ ? (deck_height - 3) * layout_.scale() : 0);
        float edge = way < 0 ? usable : std::max((usable - height) * anchor.y, 0.0F);
        for (const PanelCue* panel : stack) {
            if (!has_budget()) return;
            // It would sooner be a little smaller than far from its anchor.
            Anchoring placement{{anchor.x, way < 0 ? 1.0F : 0.0F},
                                {0, way < 0 ? edge - area.size.y : edge},
                                2 * short_reach,
                                0.7F,
                                max_width};
            const std::string name = "panel:" + panel->name;
            std::optional<Box> box = layout_.place(name, panel->root, placement);
            placement.reach = Anchoring().reach;
            placement.least_size = 0.25F;
            if (!box) box = layout_.place(name, panel->root, placement);
            if (box)
                edge = (way < 0 ? box->corner.y : box->far_corner().y) - area.corner.y + way * layout_.gap();
        }
    }

    void add_words() {
        const float above = has_thumbs_ && is_upright_ ? deck_height + 44 : is_small_ ? 54 : 96;
        const float between_thumbs = size_.x - 2 * right_thumb_width + 40;
        const Anchoring low{
            .anchor = {0.5F, 1},
            .offset = units(0, -above),
            .least_size = 0.7F,
            .max_width = has_thumbs_ && !is_upright_ ? std::max(between_thumbs, 200.0F) : 700};
        for (const std::size_t entries : {3, 1}) {
            if (place("messages", stock_.messages(entries, is_small_ ? 14 : 18), low)) break;
        }
        Anchoring aside = by_toolbar;
        aside.least_size = 0.85F;
        const std::size_t first_shape = layout_.display().shapes.size();
        for (const std::size_t entries : {is_small_ ? 4 : 8, 2, 1}) {
            const Widget feed = stock_.feed(entries);
            aside.reach = entries > 1 && is_small_ ? short_reach : 1e6F;
            for (const float width : {is_small_ ? 300.0F : 420.0F, 190.0F}) {
                aside.max_width = width;
                if (place("feed", feed, aside)) return show_character_through("feed", first_shape);
            }
        }
    }

    /// At a level's edge the character is not in the middle. A panel that dodged it there would never be
    /// still.
    void show_character_through(std::string_view name, std::size_t first_shape) {
        const DisplayRegion* panel = layout_.display().region(name);
        const CharacterView* self = from_.scene.protagonist();
        if (panel == nullptr || self == nullptr || !self->alive) return;
        if (!panel->box.contains(from_.camera.to_screen(position_of(*self)))) return;
        for (DisplayShape& shape : std::span(layout_.display().shapes).subspan(first_shape)) {
            if (shape.kind == DisplayShape::Kind::text) {
                layout_.add_rim(shape);
            } else {
                shape.color = faded(shape.color, 0.25F);
            }
        }
    }

    DisplayLayout& layout_;
    const HudSources& from_;
    StockPanels stock_;
    const Presentation& game_;
    /// Of the layout's area, in the display's units.
    Vec2 size_;
    bool is_touched_;
    bool has_thumbs_;
    bool is_upright_;
    bool is_small_;
};

}  // namespace

float display_scale(const Viewport& viewport, Controls::Device device) {
    const auto [shorter, longer] = std::minmax(viewport.size.x, viewport.size.y);
    if (device == Controls::Device::touch) return std::clamp(shorter / 600, 1.0F, 3.0F);
    return std::max(0.8F, std::min(longer / 1280, shorter / 720));
}

Framing framing_of(const Viewport& viewport, Seat seat, Controls::Device device) {
    Framing framing{viewport.size, viewport.density};
    if (device != Controls::Device::touch || seat != Seat::player) return framing;
    const float scale = display_scale(viewport, device);
    const Vec2 end = viewport.size - viewport.inset_after;
    if (viewport.size.y > viewport.size.x) {
        framing.size.y = std::max(end.y - deck_height * scale, 1.0F);
        framing.clear = Box{{}, framing.size - Vec2{0, 44 * scale}};
    } else {
        const Vec2 corner{viewport.inset_before.x + left_thumb_width * scale, 0};
        framing.clear = Box{corner, end - Vec2{right_thumb_width, weapons_height} * scale - corner};
    }
    return framing;
}

void add_hud(DisplayLayout& layout, const HudSources& sources) {
    Hud(layout, sources).add_all();
}

std::optional<Box> chat_field_in(const Display& display) {
    const DisplayRegion* line = display.region("chat");
    const DisplayRegion* send = display.region("send");
    if (line == nullptr || send == nullptr) return std::nullopt;
    const float margin = send->box.corner.y - line->box.corner.y;
    const Vec2 corner = line->box.corner + Vec2{2 * margin, margin};
    return Box{corner, {send->box.corner.x - margin - corner.x, send->box.size.y}};
}

}  // namespace rubble
