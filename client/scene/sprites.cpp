#include "client/scene/sprites.h"

#include <cmath>

#include "client/scene/characters.h"
#include "client/scene/figures.h"
#include "client/scene/positions.h"
#include "common/core/polygon.h"
#include "common/core/text.h"
#include "common/world/entity_lookup.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

const SpriteSheet* find_sheet(const Level& level, SheetUse use, std::string_view name) {
    const auto found = std::ranges::find_if(level.sprite_sheets, [&](const SpriteSheet& sheet) {
        return sheet.use == use && sheet.name == name;
    });
    return found == level.sprite_sheets.end() ? nullptr : &*found;
}

/// In lower case. Empty if it has none, or that is no text.
std::string text_attribute(const View& view, const Target& target, const std::string& key) {
    const AttributeSet* attributes = view.attributes.find(target);
    if (attributes == nullptr) return "";
    const auto found = attributes->values.find(key);
    const auto* text =
        found == attributes->values.end() ? nullptr : std::get_if<std::string>(&found->second.value);
    return text == nullptr ? "" : lower_case(*text);
}

/// The one that its own attribute `sprite` names, or else its player's.
const SpriteSheet* chosen_sheet(const CharacterView& character, const View& view, const Level& level) {
    const std::string own = text_attribute(view, character.id, "sprite");
    return find_sheet(level, SheetUse::character,
                      own.empty() ? text_attribute(view, character.name, "sprite") : own);
}

/// As events name a character: by its player if it has one.
Target shooter_of(const std::string& player, EntityId character) {
    return player.empty() ? Target(character) : Target(player);
}

Vec2 size_of(const std::vector<Polygon>& parts) {
    Rect bounds;
    for (const Polygon& part : parts) bounds = enclosing(bounds, bounds_of(part));
    return to_vec({std::max(bounds.width, 1), std::max(bounds.height, 1)});
}

const Clip* find_clip(const SpriteSheet& sheet, ClipUse use) {
    const auto found = std::ranges::find(sheet.clips, use, &Clip::use);
    return found == sheet.clips.end() ? nullptr : &*found;
}

double length_ms(const Clip& clip) {
    double total = 0;
    for (const AnimationFrame& frame : clip.frames) total += frame.duration_ms;
    return total;
}

ClipUse activity_of(const CharacterView& character, const Level& level) {
    if (is_on_ladder(character, level) || (rope_end_of(character) && !character.state.grounded))
        return ClipUse::climb;
    if (!character.state.grounded) return character.state.velocity.y < 0 ? ClipUse::jump : ClipUse::fall;
    return character.move != 0 ? ClipUse::walk : ClipUse::idle;
}

Figure figure_of(const SpriteSheet& sheet, Sprite sprite, Vec2 centre, float scale = 1) {
    return {.origin = centre,
            .sprite = sprite,
            .box_corner = sheet.origin * (-sheet.scale * scale),
            .box_size = to_vec({sprite.source.width, sprite.source.height}) * (sheet.scale * scale)};
}

bool points_left(Aim aim) {
    return std::abs(degrees_of(aim)) > 90;
}

/// Turns a figure to point along `aim`, with its top still upwards.
Figure pointed(Figure figure, Aim aim) {
    figure.angle_deg = static_cast<float>(degrees_of(aim));
    if (points_left(aim)) {
        figure.sprite->flips.vertical = !figure.sprite->flips.vertical;
        figure.box_corner.y = -figure.box_corner.y - figure.box_size.y;
    }
    return figure;
}

}  // namespace

const SpriteSheet* sheet_of(const CharacterView& character, const View& view, const Level& level) {
    if (level.sprite_sheets.empty()) return nullptr;
    const SpriteSheet* sheet = chosen_sheet(character, view, level);
    if (sheet == nullptr) sheet = find_sheet(level, SheetUse::character, std::to_string(character.team));
    return sheet != nullptr ? sheet : find_sheet(level, SheetUse::character, "default");
}

const SpriteSheet* sheet_of(const Weapon& weapon, SheetUse use, const Level& level) {
    return level.sprite_sheets.empty() ? nullptr : find_sheet(level, use, lower_case(weapon.name));
}

std::optional<Figure> icon_of(const Weapon& weapon, const Level& level, Vec2 box) {
    const SpriteSheet* sheet = sheet_of(weapon, SheetUse::weapon, level);
    if (sheet == nullptr) return std::nullopt;
    const Sprite frame = frame_at(sheet->clips.front().frames, 0).first;
    const Vec2 drawn = to_vec({frame.source.width, frame.source.height});
    const Vec2 size = drawn * std::min(box.x / drawn.x, box.y / drawn.y);
    return Figure{.sprite = frame, .box_corner = size * -0.5F, .box_size = size};
}

std::optional<Figure> animated_figure(const PropView& prop, const View& view, const World& world,
                                      double time_ticks) {
    if (prop.user_kind == 0) return std::nullopt;
    const EntityKind& kind = world.level().kinds[prop.user_kind - 1];
    if (!kind.sheet) return std::nullopt;
    const std::vector<Clip>& clips = kind.sheet->clips;
    const auto named = std::ranges::find(clips, text_attribute(view, prop.id, "animation"), &Clip::name);
    const Clip& clip = named != clips.end() ? *named : clips.front();
    Figure figure = figure_of(*kind.sheet, frame_at(clip.frames, time_ticks).first, {});
    const Vec2 usual = size_of(kind.shape.parts);
    const auto shape = shape_of(prop, world);
    const Vec2 own = shape != nullptr ? size_of(shape->parts) : usual;
    for (Vec2* way : {&figure.box_corner, &figure.box_size})
        *way = {way->x * own.x / usual.x, way->y * own.y / usual.y};
    return figure;
}

bool is_in_front(const PropView& prop, const Level& level) {
    return prop.user_kind != 0 && level.kinds[prop.user_kind - 1].is_in_front;
}

void Sprites::observe(std::span<const Event> events) {
    for (const Event& event : events) {
        if (event.type != EventType::fired) continue;
        if (fired_at_.size() > 2 * (max_characters + max_npcs)) fired_at_.clear();
        fired_at_[shooter_of(event.player, event.character)] = event.tick;
    }
}

Sprite Sprites::frame_of(const SpriteSheet& sheet, ClipUse use, const CharacterView& character,
                         double time_ticks) const {
    const Clip* fire = find_clip(sheet, ClipUse::fire);
    if (const auto fired = fired_at_.find(shooter_of(character.name, character.id));
        fire != nullptr && fired != fired_at_.end()) {
        const double since = time_ticks - fired->second;
        if (since >= 0 && since * tick_seconds * 1000 < length_ms(*fire))
            return frame_at(fire->frames, since).first;
    }
    const Clip* clip = find_clip(sheet, use);
    return frame_at((clip != nullptr ? *clip : sheet.clips.front()).frames, time_ticks).first;
}

std::optional<Figure> Sprites::character(const CharacterView& character, const View& view,
                                         double time_ticks) const {
    const SpriteSheet* sheet = sheet_of(character, view, *level_);
    if (sheet == nullptr || !character.alive) return std::nullopt;
    // Art that the rules chose for one player is taken to fit that player already.
    const float growth = sheet == chosen_sheet(character, view, *level_)
                             ? 1
                             : static_cast<float>(settings_of(character, settings_).height) /
                                   static_cast<float>(settings_.character.height);
    Figure figure =
        figure_of(*sheet, frame_of(*sheet, activity_of(character, *level_), character, time_ticks),
                  position_of(character), growth);
    if (points_left(character.aim)) {
        figure.sprite->flips.horizontal = !figure.sprite->flips.horizontal;
        figure.box_corner.x = -figure.box_corner.x - figure.box_size.x;
    }
    return figure;
}

std::optional<Figure> Sprites::held_weapon(const CharacterView& character, double time_ticks) const {
    if (!character.alive || !is_armed(character, settings_)) return std::nullopt;
    const SpriteSheet* sheet = sheet_of(settings_.weapons[character.weapon], SheetUse::weapon, *level_);
    if (sheet == nullptr) return std::nullopt;
    const Sprite frame = frame_of(*sheet, ClipUse::idle, character, time_ticks);
    return pointed(figure_of(*sheet, frame, position_of(character)), character.aim);
}

std::optional<Figure> Sprites::shot(const ProjectileView& projectile, double time_ticks) const {
    const SpriteSheet* sheet = sheet_of(settings_.weapons[projectile.weapon], SheetUse::shot, *level_);
    if (sheet == nullptr) return std::nullopt;
    const Sprite frame = frame_at(sheet->clips.front().frames, time_ticks).first;
    return pointed(figure_of(*sheet, frame, position_of(projectile)), projectile.heading);
}

}  // namespace rubble
