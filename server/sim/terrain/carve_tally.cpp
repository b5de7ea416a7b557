#include "server/sim/terrain/carve_tally.h"

#include <bit>

namespace rubble {
namespace {

void count_lost_pixels(const Mask& before, const Mask& after, const Level& level, const Paint& paint,
                       std::vector<int>& pixels) {
    const Rect area = before.area();
    const MaterialMap materials = paint.materials_over(level.ground_materials, area);
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); x += chunk_side_px) {
            for (std::uint64_t lost = before.row_bits({x, y}) & ~after.row_bits({x, y}); lost != 0;) {
                const MaterialId material = materials.at({x + std::countr_zero(lost), y});
                const std::uint64_t alike = lost & materials.row_bits({x, y}, material);
                if (material >= pixels.size()) pixels.resize(std::size_t{material} + 1);
                pixels[material] += std::popcount(alike);
                lost &= ~alike;
            }
        }
    }
}

}  // namespace

CarveTally::CarveTally(const World& world, Rect reach)
    : world_(world),
      ground_before_(world.terrain().cropped(intersection(reach, world.terrain().area()))),
      pieces_before_(world.pieces()) {}

std::vector<int> CarveTally::pixels() const {
    std::vector<int> counts;

    count_lost_pixels(ground_before_, world_.terrain(), world_.level(), world_.paint(), counts);
    const Mask nothing;
    for (const std::shared_ptr<const Piece>& before : pieces_before_) {
        const std::shared_ptr<const Piece> after = world_.piece(before->id);
        if (after != before)
            count_lost_pixels(before->terrain, after ? after->terrain : nothing, world_.level(),
                              before->paint, counts);
    }
    return counts;
}

}  // namespace rubble
