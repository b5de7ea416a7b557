#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/world/level_art.h"
#include "common/world/mask.h"

namespace rubble {

/// 0 for none, else 1 + a place in the level's materials.
using MaterialId = std::uint8_t;
inline constexpr int max_edge_px = 32;
inline constexpr int min_strength_px = 1;
inline constexpr int max_strength_px = 100'000;
inline constexpr int material_id_bits = 6;
inline constexpr std::size_t max_materials = (1 << material_id_bits) - 1;

/// With its defaults, a thing behaves as if it had no material.
struct Material {
    /// In lower case. What a map's own `strength` or `loose` makes of a material has its name, and comes
    /// later.
    std::string name;
    /// The hit points that a tile takes before it breaks. With 0, any hit breaks it.
    int health = 0;
    /// Divides a carve's radius.
    float hardness = 1;
    /// Without these, a thing keeps its own.
    std::optional<float> friction;
    std::optional<float> bounce;
    /// A factor on mass.
    float density = 1;
    /// How ground looks that the rules fill with it: a picture that repeats, or else a colour.
    std::optional<Sprite> texture;
    std::optional<Color> color;
    /// A band along the top of that ground, such as grass.
    std::optional<Color> edge;
    int edge_px = 0;
    /// How far a ledge of it, 16 px thick, reaches. Without it, terrain.strength.
    std::optional<float> strength;
    /// Terrain of it runs like sand.
    bool is_loose = false;
    bool operator==(const Material&) const = default;
};

/// A material for each pixel, kept as one mask for each bit of its id. Without planes, all are 0.
struct MaterialMap {
    /// The lowest bit first.
    std::vector<Mask> planes;

    bool operator==(const MaterialMap&) const = default;
    MaterialId at(Pixel pixel) const;
    /// Which of the 64 pixels from `first` rightwards have this material; bit 0 is `first`.
    std::uint64_t row_bits(Pixel first, MaterialId material) const;
    /// Gives a material, whose id the planes can hold, to the pixels of `shape` moved by `offset`.
    void paint(const Mask& shape, Pixel offset, MaterialId material);
};

}  // namespace rubble
