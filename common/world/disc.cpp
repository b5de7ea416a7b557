#include "common/world/disc.h"

#include <array>
#include <cmath>
#include <cstdlib>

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

/// Gathers the piece that holds `start`, and gives up as soon as it is larger than `limit`.
void gather_piece(const Mask& mask, Pixel start, std::size_t limit, std::vector<Pixel>& piece) {
    piece.assign(1, start);
    for (std::size_t i = 0; i < piece.size() && piece.size() <= limit; ++i) {
        for (const Pixel way : four_ways) {
            const Pixel next = piece[i] + way;
            if (mask.at(next) && std::find(piece.begin(), piece.end(), next) == piece.end())
                piece.push_back(next);
        }
    }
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
    const auto limit = static_cast<std::size_t>(speck_size_px);
    std::vector<Pixel> piece;
    for (const Pixel face : faces) {
        if (!mask.at(face)) continue;
        gather_piece(mask, face, limit, piece);
        if (piece.size() > limit) continue;
        for (const Pixel pixel : piece) mask.set(pixel, false);
    }
}

}  // namespace rubble
