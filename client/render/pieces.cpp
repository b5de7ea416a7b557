#include "client/render/pieces.h"

namespace rubble {
namespace {

constexpr int piece_patch_px = 128;
/// The cache of patches is emptied once it has painted 128 MB.
constexpr std::size_t max_pixels_painted = 32 << 20;

}  // namespace

void PiecePictures::draw(const Pen& world, const View& view, const Painter& painter) {
    const bool is_full = pixels_painted_ > max_pixels_painted;
    if (is_full) pixels_painted_ = 0;
    std::erase_if(pieces_, [&](const auto& entry) {
        return is_full || painter.world.piece(entry.first) != entry.second.piece;
    });
    for (const PieceView& placed : view.pieces) {
        const std::shared_ptr<const Piece> piece = painter.world.piece(placed.id);
        if (!piece) continue;
        Pictured& pictured = pieces_[placed.id];
        if (!pictured.piece) pictured = {piece, picture_area(*piece, painter.world.level())};
        const Pen home =
            world.at(placed.pose.position(), placed.pose.degrees()).at(to_vec(Pixel{} - piece->origin));
        const Rect all = pictured.area;
        for (int y = all.y; y < all.bottom(); y += piece_patch_px) {
            for (int x = all.x; x < all.right(); x += piece_patch_px) {
                // Patches overlap by a pixel, or a seam could open between them as they turn.
                draw_patch(home, pictured, intersection({x, y, piece_patch_px + 1, piece_patch_px + 1}, all),
                           painter);
            }
        }
    }
}

void PiecePictures::draw_patch(const Pen& home, Pictured& pictured, Rect area, const Painter& painter) {
    const Vec2 corner = to_vec({area.x, area.y});
    const Vec2 size = to_vec({area.width, area.height});
    if (!home.sees(corner + size * 0.5F, length(size) / 2)) return;
    const auto [entry, is_new] = pictured.patches.try_emplace({area.x, area.y});
    auto& [surface, shown] = entry->second;
    if (is_new || !shown.contains(painter.time_ticks)) {
        surface = Surface(area.width, area.height);
        shown = painter.paint_piece(surface, {area.x, area.y}, *pictured.piece);
        if (is_new) pixels_painted_ += surface.pixels.size();
    }
    draw_sprite(home, surface,
                {.sprite = Sprite{.source = surface.rect()}, .box_corner = corner, .box_size = size});
}

}  // namespace rubble
