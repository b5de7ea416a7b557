#pragma once

#include <array>
#include <functional>
#include <optional>

#include "client/paint/atlas.h"
#include "client/paint/surface.h"
#include "common/world/imprint.h"
#include "common/world/paint.h"

// Each function works on a surface whose top left corner is at `corner` in the level.
namespace rubble {

/// How far from a change the look of the terrain can change too.
inline constexpr int terrain_look_reach_px = 6;
/// Of terrain that was built without a colour.
inline constexpr Color fill_color = rgb(0xC79A5B);

/// The mean of some inks, each weighted by its alpha.
class MeanColor {
public:
    void add(Ink ink) {
        for (std::size_t channel = 0; channel < sums_.size(); ++channel)
            sums_[channel] += ink >> 8 * channel & 0xFF;
    }
    /// Opaque, or none if they were all clear.
    std::optional<Color> color() const {
        if (sums_[3] == 0) return std::nullopt;
        const auto mean = [&](int channel) {
            return static_cast<std::uint8_t>(sums_[channel] * 255 / sums_[3]);
        };
        return Color{mean(0), mean(1), mean(2), 255};
    }

private:
    std::array<std::uint32_t, 4> sums_{};
};

/// For drawing on a surface.
TerrainState terrain_under(const Surface& target, Pixel corner, const Level& level, const Mask& present,
                           const Paint& paint);

/// Where terrain that has gone leaves a dim wall behind. Under `hills`, a tower or a bridge leaves none.
enum class BackWall : std::uint8_t { none, hills, everywhere };

/// Clears a terrain layer's pixels wherever no terrain remains.
void cut_to_terrain(Surface& layer, Pixel corner, const TerrainState& terrain);

/// The same, but craters get scorched rims and, where they are deep, a back wall.
void weather_terrain(Surface& layer, Pixel corner, const TerrainState& terrain, BackWall back_wall);

/// The pictures that terrain can show wherever it has settled. Each gives a clear ink where it has none.
struct SourcePictures {
    /// The terrain layers, as if nothing had been carved. A crumb takes them without their texture.
    std::function<Ink(Pixel, bool is_crumb)> level;
    /// A tile kind in a layer, from its cell's corner.
    std::function<Ink(std::uint16_t, std::uint32_t, Pixel)> tile;
};

/// Draws the terrain that the level did not have, the paint, and what has settled.
void draw_added_terrain(Surface& target, Pixel corner, const TerrainState& terrain, const World& world,
                        Atlas& atlas, const SourcePictures& sources, bool is_weathered);

/// Fills the pixels of `shape`. A textured fill has a lit top, a dark rim and specks.
void draw_plain_ground(Surface& target, Pixel corner, const Mask& shape, Color color, bool textured);

/// Cracks what is drawn on a tile's own surface. As `damage` rises to 1, the same cracks grow and more
/// appear.
void draw_cracks(Surface& tile, Pixel corner, float damage);

}  // namespace rubble
