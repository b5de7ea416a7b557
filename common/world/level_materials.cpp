#include "common/world/level_materials.h"

#include <bit>

namespace rubble {

MaterialId MaterialMap::at(Pixel pixel) const {
    unsigned material = 0;
    for (std::size_t bit = 0; bit < planes.size(); ++bit)
        material |= (planes[bit].at(pixel) ? 1U : 0U) << bit;
    return static_cast<MaterialId>(material);
}

std::uint64_t MaterialMap::row_bits(Pixel first, MaterialId material) const {
    if (material >> planes.size() != 0) return 0;
    std::uint64_t matches = ~std::uint64_t{0};
    for (std::size_t bit = 0; bit < planes.size(); ++bit) {
        const std::uint64_t row = planes[bit].row_bits(first);
        matches &= (material >> bit & 1) != 0 ? row : ~row;
    }
    return matches;
}

void MaterialMap::paint(const Mask& shape, Pixel offset, MaterialId material) {
    const Rect area = shape.area();
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right();) {
            const std::uint64_t row = shape.row_bits({x, y});
            const int run = std::countr_one(row);
            for (std::size_t bit = 0; run > 0 && bit < planes.size(); ++bit)
                planes[bit].fill(Rect{x, y, run, 1}.moved(offset), (material >> bit & 1) != 0);
            x += run > 0 ? run : std::countr_zero(row);
        }
    }
}

}  // namespace rubble
