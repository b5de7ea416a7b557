#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "common/world/level.h"
#include "common/world/pose.h"

namespace rubble {

/// Pictures and shapes that come after the level's own, and are numbered on from them.
struct Assets {
    std::vector<Picture> pictures;
    std::vector<PropDefinition> props;
    bool operator==(const Assets&) const = default;
};

/// Files and the wire hold these numbers: add to the end only. One that a build does not know does nothing.
enum class EditKind : std::uint8_t { carve, fill, break_tile, restore, add_assets };

/// One change to the static world. The same edits in the same order give the same bits everywhere.
struct Edit {
    EditKind kind = EditKind::carve;
    /// A disc's centre, or a tile's column and row.
    Pixel at;
    int radius_px = 0;
    std::uint16_t layer = 0;
    /// What it changes: 0 for the ground, or else an entity.
    BodyId target = 0;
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

}  // namespace rubble
