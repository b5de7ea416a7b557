#pragma once

#include <map>
#include <span>

#include "common/world/event.h"
#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

/// Null if the game has no such art.
const SpriteSheet* sheet_of(const CharacterView& character, const View& view, const Level& level);
const SpriteSheet* sheet_of(const Weapon& weapon, SheetUse use, const Level& level);

/// A weapon's first frame, fitted into a box about the origin. None if it has no sheet.
std::optional<Figure> icon_of(const Weapon& weapon, const Level& level, Vec2 box);

/// An entity's present frame, in its own frame of reference. None if its kind has no sheet.
std::optional<Figure> animated_figure(const PropView& prop, const View& view, const World& world,
                                      double time_ticks);

/// Whether it is drawn over characters.
bool is_in_front(const PropView& prop, const Level& level);

/// Picks the frames of a game's own art for characters, held weapons and shots. Figures are in the world, and
/// there is none for what has no sheet. The level must outlive it.
class Sprites {
public:
    Sprites(const Level& level, const Settings& settings) : level_(&level), settings_(settings) {}

    /// A `fire` clip plays once from each shot.
    void observe(std::span<const Event> events);

    std::optional<Figure> character(const CharacterView& character, const View& view,
                                    double time_ticks) const;
    std::optional<Figure> held_weapon(const CharacterView& character, double time_ticks) const;
    std::optional<Figure> shot(const ProjectileView& projectile, double time_ticks) const;

private:
    Sprite frame_of(const SpriteSheet& sheet, ClipUse use, const CharacterView& character,
                    double time_ticks) const;

    const Level* level_;
    Settings settings_;
    std::map<Target, Tick> fired_at_;
};

}  // namespace rubble
