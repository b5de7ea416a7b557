#include "common/world/disc.h"

#include <array>
#include <cmath>
#include <cstdlib>

#include "common/world/limits.h"

namespace rubble {
namespace {

constexpr std::array<Pixel, 4> four_ways{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

/// How far the disc reaches to each side in a row, or -1 in a row that it misses.
int half_width(int radius_px, int dy) {
    return std::abs(dy) > radius_px ? -1 : static_cast<int>(std::sqrt(radius_px * radius_px - dy * dy));
}

void paint_disc(Mask& mask, Pixel centre, int radius_px, bool value) {
    for (int dy = -radius_px; dy <= radius_px; ++dy) {
        const int half = half_width(radius_px, dy);
        mask.fill({centre.x - half, centre.y + dy, 2 * half + 1, 1}, value);
    }
}

/// The set pixels outside the disc that have a set neighbour inside it.
std::vector<Pixel> cut_faces(const Mask& mask, Pixel centre, int radius_px) {
    std::vector<Pixel> faces;
    const auto look_around = [&](Pixel rim) {
        if (!mask.at(centre + rim)) return;
        for (const Pixel way : four_ways) {
            const Pixel next = rim + way;
            if (next.x * next.x + next.y * next.y > radius_px * radius_px && mask.at(centre + next)) {
                faces.push_back(centre + next);
            }
        }
    };
    for (int dy = -radius_px; dy <= radius_px; ++dy) {
        const int half = half_width(radius_px, dy);
        for (int dx = std::min(half, half_width(radius_px, std::abs(dy) + 1) + 1); dx <= half; ++dx) {
            look_around({dx, dy});
            look_around({-dx, dy});
        }
    }
    return faces;
}

/// Gathers the pixels that join `start`, and gives up as soon as there are more than `limit`.
void gather_speck(const Mask& mask, Pixel start, std::size_t limit, std::vector<Pixel>& speck) {
    speck.assign(1, start);
    for (std::size_t i = 0; i < speck.size() && speck.size() <= limit; ++i) {
        for (const Pixel way : four_ways) {
            const Pixel next = speck[i] + way;
            if (mask.at(next) && std::find(speck.begin(), speck.end(), next) == speck.end())
                speck.push_back(next);
        }
    }
}

void remove_specks(Mask& mask, const std::vector<Pixel>& faces, int speck_size_px) {
    const auto limit = static_cast<std::size_t>(speck_size_px);
    std::vector<Pixel> speck;
    for (const Pixel face : faces) {
        if (!mask.at(face)) continue;
        gather_speck(mask, face, limit, speck);
        if (speck.size() > limit) continue;
        for (const Pixel pixel : speck) mask.set(pixel, false);
    }
}

/// -1 where the material is so hard that less than a pixel of the radius is left.
int reach_in(const Material& material, int radius_px) {
    const int reach = floor_to_int(radius_px / double{material.hardness});
    return reach == 0 && material.hardness > 1 ? -1 : std::min(reach, max_radius_px);
}

}  // namespace

Rect disc_bounds(Pixel centre, int radius_px) {
    return Rect{centre.x, centre.y, 1, 1}.grown(radius_px);
}

void fill_disc(Mask& mask, Pixel centre, int radius_px) {
    paint_disc(mask, centre, radius_px, true);
}

void carve_disc(Mask& mask, Pixel centre, int radius_px, int speck_size_px) {
    const std::vector<Pixel> faces = cut_faces(mask, centre, radius_px);
    paint_disc(mask, centre, radius_px, false);
    remove_specks(mask, faces, speck_size_px);
}

void carve_shape(Mask& mask, Mask shape, int speck_size_px) {
    shape.keep(mask);
    mask.erase(shape);
    std::vector<Pixel> faces;
    const Rect around = shape.bounds().grown(1);
    for (Pixel first{0, around.y}; first.y < around.bottom(); ++first.y) {
        for (first.x = around.x; first.x < around.right(); first.x += chunk_side_px) {
            for (std::uint64_t bits = mask.row_bits(first) & shape.grown_row_bits(first); bits != 0;
                 bits &= bits - 1) {
                faces.push_back(first + Pixel{std::countr_zero(bits), 0});
            }
        }
    }
    remove_specks(mask, faces, speck_size_px);
}

int furthest_reach_px(const Level& level, int radius_px) {
    int furthest = radius_px;
    for (const Material& material : level.materials)
        furthest = std::max(furthest, reach_in(material, radius_px));
    return furthest;
}

Mask disc_by_hardness(const Level& level, const Paint& paint, Pixel centre, int radius_px, Rect clip) {
    Mask disc(intersection(disc_bounds(centre, furthest_reach_px(level, radius_px)), clip));
    const MaterialMap materials = paint.materials_over(level.ground_materials, disc.area());
    for (std::size_t index = 0; index <= level.materials.size(); ++index) {
        const auto material = static_cast<MaterialId>(index);
        const int reach = reach_in(level.material(material), radius_px);
        const Rect rows = intersection(disc_bounds(centre, reach), disc.area());
        for (Pixel first{0, rows.y}; first.y < rows.bottom(); ++first.y) {
            const int half = half_width(reach, first.y - centre.y);
            for (first.x = rows.x; first.x < rows.right(); first.x += chunk_side_px) {
                disc.add_row_bits(first,
                                  bits_between(centre.x - half - first.x, centre.x + half + 1 - first.x) &
                                      materials.row_bits(first, material));
            }
        }
    }
    return disc;
}

}  // namespace rubble
