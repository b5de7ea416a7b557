// A piece is stamped by taking, for each pixel of the ground, the pixel of the piece under its centre. That
// keeps the area at any angle, leaves no holes, and never reaches into the box of a character who stands
// clear of the piece. All of it is in integers, so each client gets the server's pixels from its own copy.
#include "common/world/imprint.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

namespace rubble {
namespace {

using Source = Deposit::Source;

/// Box2D rests a piece up to this far from the ground's pixels, since both outlines are simplified.
constexpr int widest_crack_px = 3;

/// Calls visit(first pixel) for each 64 pixels of each row.
template <typename Visit>
void for_each_word_in(Rect area, Visit visit) {
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); x += chunk_side_px) visit(Pixel{x, y});
    }
}

/// Calls visit(part) for each square of a grid from the origin, cut to the area.
template <typename Visit>
void for_each_part(Rect area, int side_px, Visit visit) {
    for (int y = floor_div(area.y, side_px) * side_px; y < area.bottom(); y += side_px) {
        for (int x = floor_div(area.x, side_px) * side_px; x < area.right(); x += side_px)
            visit(intersection(area, {x, y, side_px, side_px}));
    }
}

/// The level's picture or plain fill, with the level's materials.
void add_unpainted(DepositImage& image, const Level& level, const TerrainState& terrain) {
    const Rect area = image.area();
    const Rect around = area.grown(scorch_reaches_px.back());
    Mask craters = terrain.original.cropped(around);
    craters.erase(terrain.present);
    const bool may_be_scorched = craters.any(around) || terrain.deposited.any(around);
    const std::vector<Mask>& planes = level.ground_materials.planes;
    // A pixel's key has a bit from each of these rows: whether it is the level's, its scorch and its
    // material.
    constexpr std::size_t first_plane = 1 + scorch_reaches_px.size();
    std::array<std::uint64_t, first_plane + material_id_bits> rows{};
    std::array<DepositImage::Index, 1 << rows.size()> index_by_key{};
    const auto index_at = [&](int x) {
        unsigned key = 0;
        for (std::size_t bit = 0; bit < rows.size(); ++bit) key |= (rows[bit] >> x & 1) << bit;
        if (index_by_key[key] == 0) {
            index_by_key[key] = image.index_of({(key & 1) != 0 ? Source::level : Source::fill,
                                                static_cast<MaterialId>(key >> first_plane),
                                                static_cast<std::uint8_t>(key >> 1 & 7)});
        }
        return index_by_key[key];
    };
    for_each_word_in(area, [&](Pixel first) {
        const std::uint64_t unmoved = terrain.unmoved_bits(first) & bits_between(0, area.right() - first.x);
        if (unmoved == 0) return;
        rows[0] = terrain.original.row_bits(first);
        for (std::size_t i = 0; i < scorch_reaches_px.size() && may_be_scorched; ++i)
            rows[1 + i] = rows[0] & terrain.scorched_bits(first, scorch_reaches_px[i]);
        for (std::size_t i = 0; i < planes.size(); ++i) rows[first_plane + i] = planes[i].row_bits(first);
        std::uint64_t changes = unmoved ^ unmoved << 1;
        for (const std::uint64_t row : rows) changes |= row ^ row << 1;
        for (std::uint64_t starts = changes & unmoved; starts != 0; starts &= starts - 1) {
            const int x = std::countr_zero(starts);
            const int end = std::countr_zero(changes & bits_between(x + 1, chunk_side_px));
            image.fill({first.x + x, first.y, end - x, 1}, index_at(x));
        }
    });
}

/// Gives the pixels of a run that have a deposit change(it).
template <typename Change>
void change_run(DepositImage& image, Rect run, Change change) {
    DepositImage::Index* const row = &image.at({run.x, run.y});
    for (int x = 0; x < run.width;) {
        const DepositImage::Index before = row[x];
        const DepositImage::Index after = before == 0 ? 0 : image.index_of(change(image.palette()[before]));
        for (; x < run.width && row[x] == before; ++x) row[x] = after;
    }
}

void add_coats(DepositImage& image, const Level& level, const TerrainState& terrain) {
    // An edge is never further than this below the air.
    constexpr int deepest_edge_px = 2 * max_edge_px;
    const Rect above{image.area().x, image.area().y - deepest_edge_px, image.area().width,
                     image.area().height + deepest_edge_px};
    std::optional<Mask> air;
    const auto may_have_edge = [&](Rect run) {
        if (!air) {
            air.emplace(above).fill(above, true);
            air->erase(terrain.original);
            air->erase(
                terrain.paint.coats.pixels_where(above, [](Color color) { return color != coat::hollow; }));
        }
        return air->any({run.x, run.y - deepest_edge_px, run.width, deepest_edge_px + 1});
    };
    terrain.paint.coats.for_each_run(image.area(), [&](Rect run, Color color) {
        const MaterialId id = coat::material_of(color);
        if (coat::has_own_color(color)) {
            const auto rgb = static_cast<std::uint32_t>(color.red << 16 | color.green << 8 | color.blue);
            return change_run(image, run, [&](const Deposit& old) {
                return Deposit{
                    .source = Source::color, .material = id != 0 ? id : old.material, .index = rgb};
            });
        }
        if (id == 0) return;
        change_run(image, run, [&](const Deposit& /*old*/) { return Deposit{Source::material, id}; });
        if (!level.material(id).edge || !may_have_edge(run)) return;
        const DepositImage::Index edge = image.index_of({Source::edge, id});
        for (Pixel at{run.x, run.y}; at.x < run.right(); ++at.x) {
            if (image.at(at) != 0 && terrain.is_edge(level.material(id), at)) image.at(at) = edge;
        }
    });
}

/// Calls visit(run) for each run of a mask's pixels within a run of a row.
template <typename Visit>
void for_each_run_within(const Mask& mask, Rect row, Visit visit) {
    for (int x = row.x; x < row.right();) {
        const std::uint64_t bits = mask.row_bits({x, row.y}) & bits_between(0, row.right() - x);
        const int width = std::countr_one(bits);
        if (width > 0) visit(Rect{x, row.y, width, 1});
        x += width > 0 ? width : std::countr_zero(bits);
    }
}

void add_tiles(DepositImage& image, const Level& level, const Piece& piece) {
    for (const PieceTile& tile : piece.tiles) {
        const TileKind& kind = level.tile_kinds[tile.kind];
        const Pixel corner = tile.corner(level);
        const Rect part = intersection(kind.shape.area(), image.area().moved(Pixel{} - corner));
        if (part.empty()) continue;
        const DepositImage::Index index = image.index_of(
            {.source = Source::tile,
             .material = kind.material,
             .index = tile.kind,
             .layer = tile.address.layer,
             .placement = {corner.x * Placement::steps_per_px, corner.y * Placement::steps_per_px}});
        for (int y = part.y; y < part.bottom(); ++y) {
            for_each_run_within(kind.shape, {part.x, y, part.width, 1},
                                [&](Rect run) { image.fill(run.moved(corner), index); });
        }
    }
}

Mask sampled(const Mask& source, const Projection& projection, Rect area) {
    Mask air(source.area().grown(1));
    air.fill(air.area(), true);
    air.erase(source);
    Mask shape(area);
    constexpr int part_side_px = 16;
    for_each_part(area, part_side_px, [&](Rect part) {
        const Rect from = projection.source_of(part);
        if (!source.any(from)) return;
        if (!air.any(from)) return shape.fill(part, true);
        for (int y = part.y; y < part.bottom(); ++y) {
            std::uint64_t bits = 0;
            for (int x = 0; x < part.width; ++x)
                bits |= std::uint64_t{source.at(projection.source_of(Pixel{part.x + x, y}))} << x;
            shape.add_row_bits({part.x, y}, bits);
        }
    });
    return shape;
}

/// A thin part that is turned may touch itself only at corners, and would then fall apart.
void join_corners(Mask& shape) {
    for_each_word_in(shape.area(), [&](Pixel first) {
        const std::uint64_t here = shape.row_bits(first);
        if (here == 0) return;
        const std::uint64_t open_below = here & ~shape.row_bits(first + Pixel{0, 1});
        if (open_below == 0) return;
        const auto corners = [&](int side) {
            return shape.row_bits(first + Pixel{side, 1}) & ~shape.row_bits(first + Pixel{side, 0});
        };
        shape.add_row_bits(first + Pixel{0, 1}, open_below & (corners(-1) | corners(1)));
    });
}

/// Fills cracks of one width that lie one way from the shape, while `spare_px` lasts.
void fill_cracks(Mask& shape, const Mask& blocked, Pixel way, int width_px, std::int64_t& spare_px) {
    const auto along = [&](Pixel from, int steps) { return from + Pixel{way.x * steps, way.y * steps}; };
    for_each_word_in(shape.area(), [&](Pixel first) {
        std::uint64_t cracks = spare_px < width_px ? 0 : blocked.row_bits(along(first, width_px + 1));
        if (cracks != 0) cracks &= shape.row_bits(first);
        for (int step = 1; step <= width_px && cracks != 0; ++step)
            cracks &= ~shape.row_bits(along(first, step)) & ~blocked.row_bits(along(first, step));
        for (; cracks != 0 && spare_px >= width_px; cracks &= cracks - 1, spare_px -= width_px) {
            for (int step = 1; step <= width_px; ++step)
                shape.set(along(first + Pixel{std::countr_zero(cracks), 0}, step), true);
        }
    });
}

/// The deposit of the nearest pixel that has one, for mortar.
DepositImage::Index index_near(const DepositImage& image, Pixel pixel) {
    for (int reach = 1; reach <= widest_crack_px + 2; ++reach) {
        const Rect near = intersection(Rect{pixel.x, pixel.y, 1, 1}.grown(reach), image.area());
        for (int i = 0; i < near.width * near.height; ++i) {
            const DepositImage::Index index = image.at({near.x + i % near.width, near.y + i / near.width});
            if (index != 0) return index;
        }
    }
    return 0;
}

}  // namespace

TerrainState TerrainState::near(Rect area, int margin_px, const Level& level, const Mask& present,
                                const Paint& paint) {
    Mask original = level.terrain.cropped(intersection(area.grown(margin_px), level.terrain.area()));
    if (!paint.coats.empty() && original.any(original.area()))
        original.erase(
            paint.coats.pixels_where(original.area(), [](Color color) { return color == coat::hollow; }));
    return {std::move(original), present, paint,
            pixels_of(paint.deposits, area.grown(scorch_reaches_px.back()))};
}

std::uint64_t TerrainState::scorched_bits(Pixel first, int reach_px) const {
    const auto carved = [&](Pixel from) { return original.row_bits(from) & ~unmoved_bits(from); };
    const int slant = (reach_px * 7 + 3) / 10;
    std::uint64_t bits = 0;
    for (const Pixel step : {Pixel{reach_px, 0}, {0, reach_px}, {slant, slant}, {slant, -slant}})
        bits |= carved(first + step) | carved(first - step);
    return bits;
}

bool TerrainState::is_edge(const Material& material, Pixel at) const {
    if (!material.edge) return false;
    const auto ragged_px =
        static_cast<int>(Hasher().add(Pixel{at.x >> 1, 0}).value() % (1 + material.edge_px / 2));
    const Pixel above = at - Pixel{0, material.edge_px - material.edge_px / 4 + ragged_px};
    const std::optional<Color> over = paint.at(above);
    return over ? *over == coat::hollow : !original.at(above);
}

DepositImage deposits_in(Rect area, const Level& level, const Mask& terrain, const Paint& paint) {
    const TerrainState state = TerrainState::near(
        area, level.has_edges() ? 2 * max_edge_px : scorch_reaches_px.back(), level, terrain, paint);
    DepositImage image(area);
    add_unpainted(image, level, state);
    add_coats(image, level, state);
    paint.deposits.for_each_run(area, [&](Rect run, const Deposit& deposit) {
        for_each_run_within(terrain, run, [&](Rect part) { image.fill(part, image.index_of(deposit)); });
    });
    return image;
}

Mask loose_pixels(Rect area, const Level& level, const Mask& terrain, const Paint& paint) {
    Mask loose(area);
    if (!terrain.any(area)) return loose;
    const MaterialMap materials = paint.materials_over(level.ground_materials, area);
    for (std::size_t i = 0; i < level.materials.size(); ++i) {
        if (!level.materials[i].is_loose) continue;
        for_each_word_in(area, [&](Pixel first) {
            loose.add_row_bits(
                first, terrain.row_bits(first) & materials.row_bits(first, static_cast<MaterialId>(i + 1)));
        });
    }
    return loose;
}

Mask imprint_of(const Piece& piece, Placement placement, const Mask& blocked) {
    const Projection projection(placement);
    const Rect area =
        intersection(projection.place_of(piece.shape.area()).grown(widest_crack_px + 1), blocked.area());
    if (area.empty()) return {};
    Mask shape = sampled(piece.shape, projection, area);
    if (placement.angle % (Placement::half_turn / 2) != 0) join_corners(shape);
    shape.erase(blocked);
    std::int64_t spare_px = piece.pixels + piece.pixels / 100 - shape.count();
    for (int width_px = 1; width_px <= widest_crack_px; ++width_px) {
        for (const Pixel way : {Pixel{0, 1}, {-1, 0}, {1, 0}})
            fill_cracks(shape, blocked, way, width_px, spare_px);
    }
    return shape;
}

Deposits deposits_of(const Piece& piece, Placement placement, const Mask& imprint, const Level& level) {
    // Small enough that an image has room for a deposit in every pixel.
    constexpr int part_side_px = 2 * chunk_side_px;
    const Projection projection(placement);
    Deposits deposits;
    for_each_part(imprint.area(), part_side_px, [&](Rect part) {
        if (!imprint.any(part)) return;
        DepositImage home = deposits_in(projection.source_of(part).grown(widest_crack_px + 2), level,
                                        piece.terrain, piece.paint);
        add_tiles(home, level, piece);
        DepositImage placed(part);
        std::vector<DepositImage::Index> moved;
        for (Deposit deposit : home.palette()) {
            if (deposit.source == Source::none) deposit.source = Source::fill;
            const bool is_plain =
                deposit.source == Source::material && !level.material(deposit.material).texture;
            if (deposit.has_picture() && !deposit.is_flat && !is_plain)
                deposit.placement = projection.place_of(deposit.placement);
            moved.push_back(placed.index_of(deposit));
        }
        for (int y = part.y; y < part.bottom(); ++y) {
            for_each_run_within(imprint, {part.x, y, part.width, 1}, [&](Rect run) {
                DepositImage::Index* next = &placed.at({run.x, y});
                for (int x = run.x; x < run.right(); ++x) {
                    const Pixel from = projection.source_of(Pixel{x, y});
                    const DepositImage::Index index = home.at(from);
                    *next++ = moved[index != 0 ? index : index_near(home, from)];
                }
            });
        }
        placed.write_to(deposits);
    });
    return deposits;
}

}  // namespace rubble
