// Loose terrain is looked at only where an edit has been, in the 4x4 px cells of crumbs. A cell runs if it
// has air under any of its loose pixels, or if the cell beside it and the one under that are both empty,
// which allows slopes of up to 45 degrees. It becomes a grain, and the pile does the rest. The edit that
// takes it away disturbs the cells around it in turn, and so does the one with which it settles, if it has
// come down at all. So running always ends.
//
// A cell with nothing but debris or a body in its way waits. A cliff thus comes down a layer at a time, and
// what has run holds up the rest. While it waits, grains that have settled no lower get a few more tries, but
// no more than that: beside a body they would run and settle for ever.
#include <algorithm>
#include <bit>
#include <optional>

#include "common/world/blocks.h"
#include "common/world/imprint.h"
#include "server/sim/pieces/crumbling.h"
#include "server/sim/settling/settling.h"

namespace rubble {
namespace {

constexpr Tick run_every_ticks = 4;
constexpr Tick hindered_wait_ticks = 12;
constexpr int squares_per_run = 48;
/// Nothing runs while there are this many blocks. It is a limit on the cost of a tick.
constexpr int most_running_blocks = 6'000;
constexpr std::int64_t large_piece_px = 4'000;
constexpr float run_off_px_per_s = 70;

/// A checkpoint may name any number.
bool is_square_of(const Level& level, std::uint32_t kind) {
    return is_crumb_kind(level, kind) && kind < burst_kind_count(level);
}

std::int64_t room_for_grains(const DebrisContext& context) {
    return std::min(context.settings.debris.max_blocks, most_running_blocks) -
           static_cast<std::int64_t>(context.debris.pile.blocks().count());
}

/// Finds the cells that run, in one square after another.
class Slopes {
public:
    explicit Slopes(const DebrisContext& context) : context_(context) {}

    struct Outcome {
        Mask running;
        /// For each crumb of the square: -1, 1, or 0 if it only falls.
        std::array<int, std::size_t{crumbs_per_side} * crumbs_per_side> sides{};
        /// Neighbouring cells of a row are one.
        std::vector<Rect> rects;
        /// A bit for each crumb that waits.
        std::uint64_t hindered = 0;
    };

    Outcome look_at(Rect square, std::uint64_t cells) {
        const World& world = context_.world;
        Mask loose = loose_pixels(square, world.level(), world.terrain(), world.paint());
        if (!loose.any(square)) return {};
        // What a solid or a tile covers would make grains inside it.
        Mask cover(square);
        world.stamp_solids_and_tiles(cover, square);
        loose.erase(cover);
        Outcome outcome{Mask(square)};
        // The level's sides and bottom hold it, as they hold all ground.
        Mask firm(square.grown(crumb_px));
        firm.fill(firm.area(), true);
        firm.fill(world.blocked().area(), false);
        firm.stamp(world.blocked());
        firm.stamp(world.level().platforms);
        for (int part = crumbs_per_side * crumbs_per_side - 1; part >= 0; --part) {
            const Rect cell{square.x + part % crumbs_per_side * crumb_px,
                            square.y + part / crumbs_per_side * crumb_px, crumb_px, crumb_px};
            if ((cells >> part & 1) == 0 || !loose.any(cell)) continue;
            const std::optional<int> side =
                is_undermined(cell, loose, firm) ? 0 : way_down(part, cell, loose, firm, outcome);
            if (!side) continue;
            outcome.sides[part] = *side;
            outcome.running.stamp(loose, {}, cell);
            firm.erase(outcome.running);
            add_cell(outcome.rects, cell);
        }
        return outcome;
    }

private:
    static bool is_undermined(Rect cell, const Mask& loose, const Mask& firm) {
        std::uint64_t hanging = 0;
        for (int y = cell.y; y < cell.bottom(); ++y)
            hanging |= loose.row_bits({cell.x, y}) & ~firm.row_bits({cell.x, y + 1});
        return (hanging & bits_between(0, crumb_px)) != 0;
    }

    static void add_cell(std::vector<Rect>& rects, Rect cell) {
        if (!rects.empty() && rects.back().y == cell.y && rects.back().x == cell.right()) {
            rects.back() = enclosing(rects.back(), cell);
        } else {
            rects.push_back(cell);
        }
    }

    /// Whether a loose pixel is the outermost of its row, and not behind other ground in the same cell.
    static bool is_exposed(Rect cell, int side, const Mask& loose, const Mask& firm) {
        for (int y = cell.y; y < cell.bottom(); ++y) {
            const std::uint64_t row = firm.row_bits({cell.x, y}) & bits_between(0, crumb_px);
            const std::uint64_t outermost = side < 0 ? row & -row : std::bit_floor(row);
            if ((outermost & loose.row_bits({cell.x, y})) != 0) return true;
        }
        return false;
    }

    std::optional<int> way_down(int part, Rect cell, const Mask& loose, const Mask& firm, Outcome& outcome) {
        for (const int side : {-1, 1}) {
            const Rect way{cell.x + side * crumb_px, cell.y, crumb_px, 2 * crumb_px};
            if (firm.any(way) || !is_exposed(cell, side, loose, firm)) continue;
            if (!outcome.running.any(way) && !has_block_or_body(way)) return side;
            outcome.hindered |= std::uint64_t{1} << part;
        }
        return std::nullopt;
    }

    bool has_block_or_body(Rect way) {
        if (!blocks_) list_blocks();
        for (int y = way.y; y < way.bottom(); ++y) {
            const auto first = std::ranges::lower_bound(*blocks_, std::pair(y, way.x));
            if (first != blocks_->end() && *first < std::pair(y, way.right())) return true;
        }
        bool has_body = false;
        context_.bodies.query(way, rigid_kinds, [&](const Body& body) {
            has_body = has_body || context_.bodies.obstacle(body.id).overlaps(way);
        });
        return has_body;
    }

    void list_blocks() {
        blocks_.emplace();
        for (const Burst& burst : context_.debris.bursts) {
            for (const PiledBlock block : burst.blocks) {
                const Pixel centre = pixel_at(context_.debris.pile.blocks().centre(block.slot));
                blocks_->emplace_back(centre.y, centre.x);
            }
        }
        std::ranges::sort(*blocks_);
    }

    const DebrisContext& context_;
    /// The row and column of each block's centre, in order.
    std::optional<std::vector<std::pair<int, int>>> blocks_;
};

/// A piece drops its loose terrain, from the bottom up as far as there is room for grains. A large rock that
/// will settle keeps its pockets until then: their grains would have nowhere to go.
void shed_loose_terrain(const SettlingContext& context, const PieceBody& body) {
    const std::shared_ptr<const Piece> piece = context.debris.world.piece(body.id);
    if (!piece || !piece->has_loose_terrain) return;
    const Mask loose =
        loose_pixels(piece->terrain.area(), context.debris.world.level(), piece->terrain, piece->paint);
    if (piece->pixels >= large_piece_px && context.pieces.settings.settle > 0 &&
        4 * loose.count() < piece->pixels)
        return;
    const Rect all = loose.bounds();
    std::int64_t room_px = room_for_grains(context.debris) * crumb_px * crumb_px;
    Rect part{all.x, all.bottom(), all.width, 0};
    for (; part.y > all.y; --part.y, ++part.height) {
        for (int x = all.x; x < all.right(); x += chunk_side_px)
            room_px -= std::popcount(loose.row_bits({x, part.y - 1}));
        if (room_px < 0) break;
    }
    if (part.empty() || !apply_edit(context.ground(), crumble_edit({&part, 1}, piece->id))) return;
    burst_crumbs(context.debris, {loose.cropped(part), piece->terrain, piece->paint, true}, body.motion());
}

void run_square(const SettlingContext& context, Slopes& slopes, std::uint32_t kind,
                Settling::Disturbance square) {
    const World& world = context.debris.world;

    const Slopes::Outcome outcome = slopes.look_at(crumb_square(world.level(), kind), square.cells);
    if (outcome.hindered != 0 || !outcome.rects.empty())
        context.settling.disturbed[kind] = {context.debris.tick + hindered_wait_ticks, outcome.hindered,
                                            square.stalls};
    if (outcome.rects.empty()) return;
    burst_crumbs(context.debris, {outcome.running, world.terrain(), world.paint(), true}, {}, [&](int part) {
        return Vec2{static_cast<float>(outcome.sides[part]) * run_off_px_per_s, 0};
    });
    apply_edit(context.ground(), crumble_edit(outcome.rects));
}

/// Visits the crumb kinds of the squares in which a change may set loose terrain running.
template <typename Visit>
void for_each_square_near(const World& world, Rect changed, Visit visit) {
    const Level& level = world.level();
    const Rect near = intersection(changed.grown(crumb_px), level.terrain.area());
    if (changed.empty() || near.empty() || std::ranges::none_of(level.materials, &Material::is_loose)) return;
    const Rect first = crumb_square(level, crumb_kind_at(level, {near.x, near.y}));
    for (int y = first.y; y < near.bottom(); y += crumb_square_px) {
        for (int x = first.x; x < near.right(); x += crumb_square_px) {
            if (world.terrain().any({x, y, crumb_square_px, crumb_square_px}))
                visit(crumb_kind_at(level, {x, y}));
        }
    }
}

}  // namespace

void disturb_loose_ground(Settling& settling, const World& world, Rect changed, Tick tick) {
    for_each_square_near(world, changed, [&](std::uint32_t kind) {
        Settling::Disturbance& square = settling.disturbed[kind];
        square = {.due_at = tick, .stalls = square.stalls};
    });
}

void note_heap(Settling& settling, const World& world, Rect added, bool has_come_down, Tick tick) {
    constexpr int most_stalls = 6;
    for_each_square_near(world, added, [&](std::uint32_t kind) {
        const auto waiting = settling.disturbed.find(kind);
        if (has_come_down) {
            settling.disturbed[kind] = {tick};
        } else if (waiting != settling.disturbed.end() && waiting->second.stalls < most_stalls) {
            waiting->second.cells = UINT64_MAX;
            ++waiting->second.stalls;
        }
    });
}

void run_loose_ground(const SettlingContext& context) {
    const Tick tick = context.debris.tick;
    if (context.debris.settings.physics.gravity <= 0) return context.settling.disturbed.clear();
    for (const PieceBody& piece : context.pieces.pieces.bodies) {
        // Its parts are made again each time, so one that is too large to go at once goes in few steps.
        if (!piece.shape->has_loose_terrain) continue;
        const bool fits = piece.shape->pixels <= room_for_grains(context.debris) * crumb_px * crumb_px;
        const Tick every_ticks = !fits                                  ? ticks_per_second
                                 : piece.shape->pixels < large_piece_px ? 1
                                                                        : ticks_per_second / 4;
        if (tick % every_ticks == 0) shed_loose_terrain(context, piece);
    }
    auto& disturbed = context.settling.disturbed;
    if (tick % run_every_ticks != 0 || disturbed.empty()) return;
    std::vector<std::uint32_t> due;
    for (auto square = disturbed.rbegin(); square != disturbed.rend() && due.size() < squares_per_run;
         ++square) {
        if (square->second.due_at <= tick) due.push_back(square->first);
    }
    Slopes slopes(context.debris);
    const Level& level = context.debris.world.level();
    for (const std::uint32_t kind : due) {
        if (room_for_grains(context.debris) < std::int64_t{crumbs_per_side} * crumbs_per_side) break;
        const Settling::Disturbance square = disturbed.extract(kind).mapped();
        if (is_square_of(level, kind)) run_square(context, slopes, kind, square);
    }
}

}  // namespace rubble
