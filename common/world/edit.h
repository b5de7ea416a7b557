#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/world/deposits.h"
#include "common/world/level.h"
#include "common/world/level_materials.h"
#include "common/world/pose.h"

namespace rubble {

/// Pictures and shapes that come after the level's own, and are numbered on from them.
struct Assets {
    std::vector<Picture> pictures;
    std::vector<PropDefinition> props;
    bool operator==(const Assets&) const = default;
};

/// Files and the wire hold these numbers: add to the end only. One that a build does not know does nothing.
/// Each comment lists the fields in use.
enum class EditKind : std::uint8_t {
    carve,          ///< at, radius_px, target, layer (1 if it leaves no trace)
    fill,           ///< at, radius_px
    break_tile,     ///< at, layer, target
    restore,        ///< none
    add_assets,     ///< assets
    lift,           ///< at (any pixel of a region), target, numbers (the id of the piece that it becomes)
    remove_piece,   ///< target
    damage_tile,    ///< at, layer, target, numbers (the hit points that the tile has taken in all)
    set_tile,       ///< at, layer, numbers (0, or 1 + a tile kind)
    carve_polygon,  ///< target, layer (as for carve), numbers (x and y of each corner)
    fill_polygon,   ///< layer (a material), numbers (0 or 0x1RRGGBB, then x and y of each corner)
    noise,          ///< see noise_edit()
    settle_piece,   ///< target, numbers (the placement of its home)
    deposit,        ///< numbers (see numbers_of())
    crumble,        ///< at, target, numbers (x and y from `at`, width and height of each rectangle)
    tidy,           ///< layer (1 if it drops colours too), numbers (the column and row of each square)
};

inline constexpr std::size_t max_edit_corners = 1'024;
inline constexpr int edit_corner_steps_per_px = 16;

/// One change to the static world or to a piece of it. The same edits in the same order give the same bits
/// everywhere. Places in a piece are given by where they were in the level.
struct Edit {
    EditKind kind = EditKind::carve;
    /// A disc's centre, or a tile's column and row.
    Pixel at;
    int radius_px = 0;
    std::uint16_t layer = 0;
    /// What it changes: 0 for the ground, or else a piece.
    EntityId target = 0;
    /// Whatever else its kind needs.
    std::vector<std::int32_t> numbers;
    /// Of `add_assets` alone.
    std::shared_ptr<const Assets> assets;

    bool operator==(const Edit& other) const {
        return kind == other.kind && at == other.at && radius_px == other.radius_px && layer == other.layer &&
               target == other.target && numbers == other.numbers &&
               (assets == other.assets || (assets && other.assets && *assets == *other.assets));
    }
};

/// The corners must be within a few times max_coordinate_px.
Edit carve_polygon_edit(const Polygon& outline, EntityId target = 0);
Edit fill_polygon_edit(const Polygon& outline, std::optional<Color> color, MaterialId material = 0);
/// Of those two kinds. The outline is empty if the edit is out of range.
Polygon outline_of(const Edit& edit);
/// What a filling edit paints with, if anything.
std::optional<Color> coat_of(const Edit& edit);

Edit settle_piece_edit(EntityId piece, Placement placement);
std::optional<Placement> placement_of(const Edit& edit);

inline constexpr std::size_t max_crumbled_rects = 64;
/// Takes away the terrain of loose materials within some rectangles.
Edit crumble_edit(std::span<const Rect> rects, EntityId target = 0);
/// There are none if the edit is out of range.
std::vector<Rect> rects_of(const Edit& edit);

inline constexpr std::size_t max_tidied_squares = 128;
/// Drops the deposits where some squares have no terrain, and perhaps the coats of a colour. Nothing looks
/// different.
Edit tidy_edit(std::span<const SquarePlace> squares, bool with_coats);

}  // namespace rubble
