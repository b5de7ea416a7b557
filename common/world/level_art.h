#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/core/bytes.h"
#include "common/core/geometry.h"
#include "common/core/image.h"

// The parts of a level that are only drawn.
namespace rubble {

/// It stays encoded, because only clients draw.
struct Picture {
    int width = 0;
    int height = 0;
    Bytes png;
    /// This colour is drawn as transparent.
    std::optional<Color> color_key;
    bool operator==(const Picture&) const = default;
};

/// As in Tiled: the diagonal flip (x and y swapped) comes first.
struct Flips {
    bool horizontal = false;
    bool vertical = false;
    bool diagonal = false;
    bool operator==(const Flips&) const = default;
};

/// A rectangle of one of the level's pictures.
struct Sprite {
    std::uint32_t picture = 0;
    Rect source;
    Flips flips;
    bool operator==(const Sprite&) const = default;
};

/// A sprite stretched over a box, or else an outline filled with a colour. Both are in the figure's own
/// frame.
struct Figure {
    Vec2 origin;
    float angle_deg = 0;
    std::optional<Sprite> sprite;
    Vec2 box_corner;
    Vec2 box_size;
    Polygon outline;
    /// The outline's fill, or the sprite's tint.
    Color color = white;
    /// 0 for a still, else 1 + the index of the tile kind whose frames its sprite plays.
    std::uint32_t animation = 0;
    bool operator==(const Figure&) const = default;
};

struct AnimationFrame {
    Sprite sprite;
    int duration_ms = 0;
    bool operator==(const AnimationFrame&) const = default;
};

/// What a character is doing. Weapons and shots have only `idle`, and a weapon also `fire`.
enum class ClipUse : std::uint8_t { idle, walk, jump, fall, climb, fire };

/// Frames that play in a loop. There is at least one.
struct Clip {
    ClipUse use = ClipUse::idle;
    std::vector<AnimationFrame> frames;
    /// In a kind's sheet, in lower case: the value of the attribute `animation` that plays it.
    std::string name;
    bool operator==(const Clip&) const = default;
};

enum class SheetUse : std::uint8_t { character, weapon, shot, kind };

/// A game's own art for a character, a weapon in the hand, a weapon's shot or a kind. It faces right.
struct SpriteSheet {
    SheetUse use = SheetUse::character;
    /// In lower case: the weapon's name. For characters it is the value of a player's `sprite` attribute, a
    /// team's number or "default", which a client tries in that order.
    std::string name;
    /// The point of a frame, in its pixels, that lies on the centre of the character or the shot.
    Vec2 origin;
    float scale = 1;
    /// The first is `idle`, which serves for any that is missing.
    std::vector<Clip> clips;
    bool operator==(const SpriteSheet&) const = default;
};

/// An attribute of the player that a client shows on its display.
struct DisplayItem {
    std::string attribute;
    std::string label;
    bool operator==(const DisplayItem&) const = default;
};

}  // namespace rubble
