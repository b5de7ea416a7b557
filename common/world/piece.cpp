#include "common/world/piece.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "common/core/hash.h"
#include "common/core/polygon.h"

namespace rubble {
namespace {

/// Sums over the mass of pixels, about a point near them.
struct Moments {
    void add(Rect run, double density) {
        const double run_mass = run.width * density;
        const double x = run.x - about.x + run.width / 2.0;
        const double y = run.y - about.y + 0.5;
        mass += run_mass;
        sum_x += run_mass * x;
        sum_y += run_mass * y;
        sum_squares += run_mass * (x * x + y * y + (static_cast<double>(run.width) * run.width + 1) / 12);
    }

    Pixel about;
    double mass = 0;
    double sum_x = 0;
    double sum_y = 0;
    double sum_squares = 0;
};

/// Calls visit(part, material) for each stretch of one material in a run.
template <typename Visit>
void split_run(const MaterialMap& materials, Rect run, Visit visit) {
    if (materials.planes.empty()) return visit(run, MaterialId{0});
    for (Pixel at{run.x, run.y}; at.x < run.right();) {
        const MaterialId material = materials.at(at);
        const int alike =
            std::clamp(std::countr_one(materials.row_bits(at, material)), 1, run.right() - at.x);
        visit(Rect{at.x, at.y, alike, 1}, material);
        at.x += alike;
    }
}

}  // namespace

Piece::Piece(const Level& level, PieceContent content) : PieceContent(std::move(content)) {
    if (const Rect used = terrain.bounds(); used != terrain.area()) terrain = terrain.cropped(used);
    paint = paint.under(terrain.area());
    Rect area = terrain.area();
    for (const PieceTile& tile : tiles)
        area = enclosing(area, level.tile_kinds[tile.kind].shape.area().moved(tile.corner(level)));
    shape = terrain.cropped(area);

    Moments moments{{area.x, area.y}};
    const MaterialMap materials =
        level.materials.empty() ? MaterialMap() : paint.materials_over(level.ground_materials, area);
    Hasher hasher;
    terrain.for_each_run([&](Rect run) {
        split_run(materials, run, [&](Rect part, MaterialId material) {
            moments.add(part, level.material(material).density);
            has_loose_terrain = has_loose_terrain || level.material(material).is_loose;
        });
        hasher.add(run.x, run.y, run.width);
    });
    for (const PieceTile& tile : tiles) {
        const TileKind& kind = level.tile_kinds[tile.kind];
        const Pixel corner = tile.corner(level);
        const double density = level.material(kind.material).density;
        shape.stamp(kind.shape, corner);
        kind.shape.for_each_run([&](Rect run) { moments.add(run.moved(corner), density); });
        hasher.add(tile.address.layer, tile.address.cell, tile.kind, tile.damage);
    }
    content_checksum_ = hasher.add(paint.checksum()).value();
    pixels = shape.count();
    if (pixels == 0) return;
    mass_px = moments.mass;
    const double x = moments.sum_x / mass_px;
    const double y = moments.sum_y / mass_px;
    centre_of_mass = to_vec(moments.about - origin) + Vec2{static_cast<float>(x), static_cast<float>(y)};
    gyration_px2 = moments.sum_squares / mass_px - x * x - y * y;
}

void Piece::centre_origin() {
    const Pixel shift = rounded(centre_of_mass);
    origin = origin + shift;
    centre_of_mass = centre_of_mass - to_vec(shift);
}

std::uint64_t Piece::checksum() const {
    return Hasher().add(id, origin, content_checksum_).value();
}

Rect Piece::bounds(const Frame& frame) const {
    const Rect area = shape.area();
    Polygon corners = box_polygon(to_vec({area.x, area.y}), to_vec({area.width, area.height}));
    for (Vec2& corner : corners) corner = to_world(frame, corner);
    return bounds_of(corners);
}

bool Piece::overlaps(const Frame& frame, Vec2 box_centre, Vec2 half_size) const {
    const Vec2 centre = frame.to_local(box_centre);
    const Vec2 across = frame.rotation.undo({half_size.x, 0});
    const Vec2 down = frame.rotation.undo({0, half_size.y});
    const Vec2 reach{std::abs(across.x) + std::abs(down.x), std::abs(across.y) + std::abs(down.y)};
    const auto covering = [](Vec2 low, Vec2 high) {
        const Pixel first = pixel_at(low);
        return Rect{first.x, first.y, -floor_to_int(-high.x) - first.x, -floor_to_int(-high.y) - first.y};
    };
    const Rect near = intersection(covering(centre - reach, centre + reach).moved(origin), shape.area());
    if (!shape.any(near)) return false;
    const std::array corners{centre - across - down, centre + across - down, centre + across + down,
                             centre - across + down};
    for (int row = near.bottom() - 1; row >= near.y; --row) {
        const auto top = static_cast<float>(row - origin.y);
        const auto [left, right] = span_between(corners, top, top + 1);
        if (left < right && shape.any(covering({left, top}, {right, top + 1}).moved(origin))) return true;
    }
    return false;
}

const PieceTile* Piece::tile_at(const Level& level, Pixel home) const {
    const auto found = std::find_if(tiles.rbegin(), tiles.rend(), [&](const PieceTile& tile) {
        return level.tile_kinds[tile.kind].shape.at(home - tile.corner(level));
    });
    return found == tiles.rend() ? nullptr : &*found;
}

MaterialId Piece::material_at(const Level& level, Pixel home) const {
    const PieceTile* tile = tile_at(level, home);
    return tile != nullptr ? level.tile_kinds[tile->kind].material
                           : paint.material_over(level.ground_materials, home);
}

}  // namespace rubble
