// Sleeping blocks become ground a square of 64 px at a time, from the bottom up. Only the server knows
// exactly where they lie, so it draws them and sends the pixels, as one edit a square.
//
// Blocks are drawn as they lie. The gaps between and under them are then filled, and each step that is too
// high to walk up gets a ramp. Grains are poured instead: each adds just the pixels that it took away, always
// on top of something, so sand keeps its area however often it runs.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <optional>
#include <tuple>

#include "common/world/blocks.h"
#include "common/world/regions.h"
#include "server/sim/settling/settling.h"

namespace rubble {
namespace {

constexpr Tick heap_review_ticks = ticks_per_second / 2;
/// These make about 20 kB of edits.
constexpr int settled_blocks_per_review = 1'024;
/// A block that cannot settle sends nothing, and counts for this much less.
constexpr int failures_per_settled_block = 8;

/// How far a grain's pixels may lie to its side, and fall.
constexpr int pour_spread_px = 5;
constexpr int pour_drop_px = 10;
/// No grain fits in a slit this narrow, so pixels trickle further down it. Otherwise it would rise with the
/// heap.
constexpr int widest_slit_px = 3;
constexpr int slit_drop_px = 48;
constexpr int largest_filled_hole_px = 64;
/// By area. Blocks that would need more to join the ground, as one that floats or bridges a pit, wait for
/// others.
constexpr float most_ground_per_block = 3;
/// Nothing settles on a character, or up to this far over its head, where it would make a roof.
constexpr int headroom_px = 96;

struct RestingBlock {
    const Burst* burst = nullptr;
    PiledBlock block;
    Vec2 centre;
    bool is_due = false;
};

/// The rows are negated, so that the lowest come first.
using BlocksBySquare = std::map<SquarePlace, std::vector<RestingBlock>>;

/// The ground about some blocks, with what they have added to it so far.
class HeapCanvas {
public:
    HeapCanvas(Rect area, const SettlingContext& context)
        : bodies_(context.pieces.bodies),
          ground_(context.debris.world.blocked().cropped(area)),
          taken_(ground_),
          reserved_(area),
          poured_(area),
          image_(area) {
        bodies_.query(area, rigid_kinds,
                      [&](const Body& body) { obstacles_.push_back(&bodies_.obstacle(body.id)); });
        const Mask& blocked = context.debris.world.blocked();
        bodies_.query(
            {area.x, area.y, area.width, area.height + headroom_px}, {BodyKind::character},
            [&](const Body& body) {
                Rect room{body.bounds.x - 1, body.bounds.y, body.bounds.width + 2, body.bounds.height};
                while (room.height < body.bounds.height + headroom_px &&
                       !blocked.any({body.bounds.x, room.y - 1, body.bounds.width, 1})) {
                    --room.y;
                    ++room.height;
                }
                reserved_.fill(room, true);
            });
    }

    /// For a block that is not settling yet.
    void reserve(Vec2 centre) {
        reserved_.fill(Rect{pixel_at(centre).x, pixel_at(centre).y, 1, 1}.grown(1), true);
    }
    bool is_taken(Pixel pixel) const { return taken_.at(pixel); }

    void draw(const Frame& frame, Vec2 half_size, const Deposit& deposit) {
        const Pixel centre = pixel_at(frame.origin);
        if (!is_free(centre) && !is_taken(centre)) return;
        const DepositImage::Index index = image_.index_of(deposit);
        const Rect box = Rect{centre.x, centre.y, 1, 1}.grown(static_cast<int>(length(half_size)) + 1);
        for (Pixel at{0, box.y}; at.y < box.bottom(); ++at.y) {
            for (at.x = box.x; at.x < box.right(); ++at.x) {
                const Vec2 local = frame.to_local(to_vec(at) + Vec2{0.5F, 0.5F});
                const bool is_inside = std::abs(local.x) <= half_size.x && std::abs(local.y) <= half_size.y;
                if ((is_inside || at == centre) && is_free(at)) put(at, index);
            }
        }
    }

    /// Joins what has been drawn to what is near or under it, and drops what still hangs in the air.
    void close_gaps(int drop_px, int step_px) {
        constexpr int crack_px = 2;
        for_each_added([&](Pixel at) {
            for (const Pixel way : {Pixel{-1, 0}, {1, 0}, {0, -1}})
                bridge(at + way, way, crack_px, image_.at(at));
        });
        for_each_added([&](Pixel at) {
            bridge(at + Pixel{0, 1}, {0, 1}, drop_px, image_.at(at));
            for (const int side : {-1, 1}) {
                if (!taken_.any({at.x + side, at.y, 1, step_px}))
                    bridge(at + Pixel{side, step_px}, {0, 1}, drop_px, image_.at(at));
            }
        });
        drop_what_hangs();
    }

    /// False, and nothing is added, if there is no ground under it or no room.
    bool pour(Vec2 centre, const Crumb& grain) {
        Columns tops = landings(pixel_at(centre));
        std::vector<Pixel> poured;
        while (std::ssize(poured) < grain.pixels) {
            // A cone that is a little flatter than what runs.
            const auto depth = [&](const std::optional<Pixel>& top) {
                return top ? 4 * top->y - 3 * std::abs(top->x - pixel_at(centre).x) : INT32_MIN;
            };
            std::optional<Pixel>& top = *std::ranges::max_element(tops, {}, depth);
            if (!top) return false;
            poured.push_back(*top);
            --top->y;
            if (!is_free(*top)) top.reset();
        }
        const DepositImage::Index own = image_.index_of(grain.deposit);
        for (const Pixel at : poured) {
            put(at, shared_index(at, own));
            poured_.set(at, true);
            descent_px_ += at.y;
        }
        descent_px_ -= grain.depth;
        return true;
    }

    /// Whether the grains that were poured lie lower than they did as ground: in all, by one grain's height.
    bool has_come_down() const { return descent_px_ >= std::int64_t{crumb_px} * crumb_px * crumb_px; }

    void fill_holes() {
        Mask air(image_.area());
        air.fill(air.area(), true);
        Mask open = air;
        air.erase(taken_);
        open.fill(open.area().grown(-1), false);
        Regions regions(air);
        const auto is_open = [&](Patch patch) { return regions.touches(patch, open); };
        for (const Region& hole : regions.regions_of(regions.patches_in(air.area()), is_open)) {
            if (hole.pixels <= largest_filled_hole_px) fill_hole(regions.mask_at(hole.seed));
        }
    }

    Mask added() const {
        Mask added = taken_;
        added.erase(ground_);
        return added;
    }

    Edit edit() const {
        Deposits deposits;
        image_.write_to(deposits);
        return {.kind = EditKind::deposit, .numbers = numbers_of(deposits)};
    }

private:
    using Columns = std::array<std::optional<Pixel>, 2 * pour_spread_px + 1>;

    bool is_free(Pixel at) const {
        return image_.area().contains(at) && !taken_.at(at) && !reserved_.at(at) &&
               std::ranges::none_of(obstacles_, [&](const Obstacle* body) {
                   return body->overlaps({at.x, at.y, 1, 1}, -0.25F);
               });
    }

    void put(Pixel at, DepositImage::Index index) {
        taken_.set(at, true);
        image_.at(at) = index;
    }

    /// In reading order, with those that the visits add further on.
    template <typename Visit>
    void for_each_added(Visit visit) {
        const Rect area = image_.area();
        for (Pixel at{0, area.y}; at.y < area.bottom(); ++at.y) {
            for (at.x = area.x; at.x < area.right(); ++at.x) {
                if (image_.at(at) != 0) visit(at);
            }
        }
    }

    /// The number of free pixels in a line before one that is taken, or none if there are too many.
    std::optional<int> gap(Pixel first, Pixel way, int most_px) const {
        for (int width = 0; width <= most_px; ++width, first = first + way) {
            if (is_taken(first)) return width;
            if (!is_free(first)) break;
        }
        return std::nullopt;
    }

    void bridge(Pixel first, Pixel way, int most_px, DepositImage::Index index) {
        for (int left = gap(first, way, most_px).value_or(0); left > 0; --left, first = first + way)
            put(first, index);
    }

    void drop_what_hangs() {
        const Mask heap = added();
        Mask footing = ground_;
        for (const Pixel way : {Pixel{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) footing.stamp(ground_, way);
        Regions regions(heap);
        const auto is_held = [&](Patch patch) { return regions.touches(patch, footing); };
        for (const Region& part : regions.regions_of(regions.patches_in(heap.area()), is_held)) {
            const Mask pixels = regions.mask_at(part.seed);
            taken_.erase(pixels);
            pixels.for_each_run([&](Rect run) { image_.fill(run, 0); });
        }
    }

    /// Only one that blocks have sealed. Grains would fill it with sand from nowhere, each time that they
    /// ran.
    void fill_hole(const Mask& hole) {
        DepositImage::Index index = 0;
        hole.for_each_run([&](Rect run) {
            const Rect around = run.grown(1);
            for (int i = 0; i < around.width * around.height && index == 0; ++i) {
                const Pixel at{around.x + i % around.width, around.y + i / around.width};
                if (!poured_.at(at)) index = image_.at(at);
            }
        });
        if (index == 0) return;
        hole.for_each_run([&](Rect run) {
            for (Pixel at{run.x, run.y}; at.x < run.right(); ++at.x) {
                if (is_free(at)) put(at, index);
            }
        });
    }

    std::optional<int> fall_from(Pixel at) const {
        if (const std::optional<int> fall = gap(at, {0, 1}, pour_drop_px)) return fall;
        const Pixel low = at + Pixel{0, pour_drop_px};
        const std::optional<int> left = gap(low, {-1, 0}, widest_slit_px);
        const std::optional<int> right = gap(low, {1, 0}, widest_slit_px);
        if (!left || !right || *left + *right - 1 > widest_slit_px) return std::nullopt;
        return gap(at, {0, 1}, slit_drop_px);
    }

    /// Where a pixel would come to lie in each column that it can reach from a grain's centre.
    Columns landings(Pixel centre) const {
        // Grains that were poured before may have risen over it.
        while (image_.area().contains(centre) && image_.at(centre) != 0) --centre.y;
        Columns tops;
        for (const int side : {-1, 1}) {
            Pixel at = centre;
            for (int step = 0; step <= pour_spread_px && is_free(at); ++step) {
                if (const std::optional<int> fall = fall_from(at))
                    tops[pour_spread_px + side * step] = at + Pixel{0, *fall - 1};
                for (int rise = 0; rise < 2 && is_taken(at + Pixel{side, 0}) && is_free(at - Pixel{0, 1});
                     ++rise)
                    --at.y;
                at.x += side;
            }
        }
        return tops;
    }

    /// The pixels of a material in a crumb's cell show one grain, or each would be a stroke of its own.
    DepositImage::Index shared_index(Pixel at, DepositImage::Index own) {
        const auto key =
            std::tuple(floor_div(at.x, crumb_px), floor_div(at.y, crumb_px), image_.palette()[own].material);
        return cell_indices_.try_emplace(key, own).first->second;
    }

    const Bodies& bodies_;
    std::vector<const Obstacle*> obstacles_;
    Mask ground_;
    Mask taken_;
    Mask reserved_;
    Mask poured_;
    DepositImage image_;
    std::int64_t descent_px_ = 0;
    std::map<std::tuple<int, int, MaterialId>, DepositImage::Index> cell_indices_;
};

/// A block that was still awake as its neighbours settled is left in too small a hole to sleep in.
bool is_walled_in(const Mask& blocked, Vec2 centre, float radius_px) {
    const Pixel at = pixel_at(centre);
    const int reach = static_cast<int>(radius_px) + 2;
    return blocked.any({at.x, at.y - reach, 1, reach}) && blocked.any({at.x, at.y + 1, 1, reach}) &&
           blocked.any({at.x - reach, at.y, reach, 1}) && blocked.any({at.x + 1, at.y, reach, 1});
}

BlocksBySquare resting_blocks(const DebrisContext& context) {
    const pile::Blocks& piled = context.debris.pile.blocks();
    std::vector<RestingBlock> all;
    for (const Burst& burst : context.debris.bursts) {
        const DebrisSettings settings = settings_of(context, burst);
        const bool is_ripe = settings.settle && context.tick >= burst.born + block_prime(settings);
        for (const PiledBlock block : burst.blocks) {
            const pile::Block& state = piled.states[block.slot];
            const Vec2 centre = piled.centre(block.slot);
            const bool is_due =
                is_ripe && state.bearer == 0 &&
                (state.is_asleep() || is_walled_in(context.world.blocked(), centre, state.radius));
            all.push_back({&burst, block, centre, is_due});
        }
    }
    BlocksBySquare squares;
    if (std::ranges::none_of(all, &RestingBlock::is_due)) return squares;
    for (const RestingBlock& block : all) {
        const auto [row, column] = square_at(pixel_at(block.centre));
        squares[{-row, column}].push_back(block);
    }
    return squares;
}

Deposit deposit_of(const DebrisContext& context, const RestingBlock& resting) {
    const Level& level = context.world.level();
    const Burst& burst = *resting.burst;
    if (is_crumb_kind(level, burst.tile_kind)) return burst.crumb(resting.block.part).deposit;
    const TileKind& tile = level.tile_kinds[burst.tile_kind];
    const Rect box = part_box(tile, settings_of(context, burst).blocks_per_side, resting.block.part);
    const Vec2 middle = to_vec({box.x, box.y}) + to_vec({box.width, box.height}) * 0.5F;
    const float angle = context.debris.pile.blocks().states[resting.block.slot].angle;
    return {.source = Deposit::Source::tile,
            .material = tile.material,
            .index = burst.tile_kind,
            .layer = burst.layer,
            .placement = Placement::of(middle, resting.centre, to_degrees(angle))};
}

void reserve_waiting_blocks(HeapCanvas& canvas, const BlocksBySquare& squares, SquarePlace place) {
    for (int i = 0; i < 9; ++i) {
        const auto near = squares.find({place.first + i / 3 - 1, place.second + i % 3 - 1});
        if (near == squares.end()) continue;
        for (const RestingBlock& resting : near->second) {
            // Grains give way to those that are poured.
            if (!resting.is_due && !resting.burst->is_loose) canvas.reserve(resting.centre);
        }
    }
}

/// Returns the slots of those that are now ground. The blocks are due, and the lowest come first.
std::vector<pile::BlockIndex> settle_square(const SettlingContext& context,
                                            std::span<const RestingBlock> blocks,
                                            const BlocksBySquare& squares, SquarePlace place) {
    const pile::Blocks& piled = context.debris.debris.pile.blocks();
    const Mask& blocked = context.debris.world.blocked();
    int radius_px = 0;
    Rect area;
    for (const RestingBlock& resting : blocks) {
        radius_px = std::max(radius_px, static_cast<int>(piled.states[resting.block.slot].radius) + 1);
        area = enclosing(area, {pixel_at(resting.centre).x, pixel_at(resting.centre).y, 1, 1});
    }
    const int drop_px = 2 * radius_px;
    area = area.grown(radius_px + std::max(drop_px, pour_drop_px) + 2);
    if (!blocked.any(area)) return {};
    if (std::ranges::any_of(blocks, [](const RestingBlock& resting) { return resting.burst->is_loose; }))
        area.height += slit_drop_px - pour_drop_px;
    area = intersection(area, blocked.area());

    HeapCanvas canvas(area, context);
    reserve_waiting_blocks(canvas, squares, place);
    for (const RestingBlock& resting : blocks) {
        if (resting.burst->is_loose) continue;
        const pile::Place& lies = piled.places[resting.block.slot];
        const pile::Shape& shape = piled.shapes[resting.block.slot];
        canvas.draw({resting.centre, {lies.sin, lies.cos}}, {shape.half_width, shape.half_height},
                    deposit_of(context.debris, resting));
    }
    canvas.close_gaps(drop_px, std::max(context.debris.settings.character.max_step - 1, 2));
    std::vector<pile::BlockIndex> settled;
    bool has_firm_blocks = false;
    float blocks_px = 0;
    for (const RestingBlock& resting : blocks) {
        const Burst& burst = *resting.burst;
        if (burst.is_loose ? !canvas.pour(resting.centre, burst.crumb(resting.block.part))
                           : !canvas.is_taken(pixel_at(resting.centre)))
            continue;
        settled.push_back(resting.block.slot);
        has_firm_blocks = has_firm_blocks || !burst.is_loose;
        const pile::Shape& shape = piled.shapes[resting.block.slot];
        blocks_px += 4 * shape.half_width * shape.half_height;
    }
    if (settled.empty()) return settled;
    canvas.fill_holes();
    const Mask added = canvas.added();
    if (static_cast<float>(added.count()) > most_ground_per_block * blocks_px) return {};
    if (apply_edit(context.ground(), canvas.edit())) report_settled(context, added);
    note_heap(context.settling, context.debris.world, added.bounds(),
              has_firm_blocks || canvas.has_come_down(), context.debris.tick);
    return settled;
}

/// Grains that have jammed across a hole have no ground to settle on, and would hold up all that is behind
/// them until they fade. The lowest is let through.
void break_arch(const DebrisContext& context, const RestingBlock& lowest,
                std::span<const RestingBlock> neighbours) {
    constexpr int widest_px = 4 * crumb_px;
    const Pixel at = pixel_at(lowest.centre);
    const Rect below{at.x - 1, at.y + 1, 3, 2 * crumb_px};
    const Mask& blocked = context.world.blocked();
    const auto is_below = [&](const RestingBlock& other) {
        return below.grown(1).contains(pixel_at(other.centre)) && other.block.slot != lowest.block.slot;
    };
    if (lowest.burst->is_loose && !blocked.any(below) && !context.world.level().platforms.any(below) &&
        blocked.any({at.x - widest_px, at.y, widest_px, crumb_px}) &&
        blocked.any({at.x, at.y, widest_px, crumb_px}) && std::ranges::none_of(neighbours, is_below))
        context.debris.pile.shift(lowest.block.slot, {0, crumb_px});
}

}  // namespace

void settle_heaps(const SettlingContext& context) {
    if (context.debris.tick % heap_review_ticks != 0) return;
    const BlocksBySquare squares = resting_blocks(context.debris);
    std::vector<pile::BlockIndex> gone;
    int failures = 0;
    for (const auto& [place, blocks] : squares) {
        if (std::ssize(gone) + failures / failures_per_settled_block >= settled_blocks_per_review) break;
        std::vector<RestingBlock> due;
        std::ranges::copy_if(blocks, std::back_inserter(due), &RestingBlock::is_due);
        if (due.empty()) continue;
        std::ranges::stable_sort(due, std::greater(),
                                 [](const RestingBlock& resting) { return resting.centre.y; });
        due.resize(std::min<std::size_t>(due.size(), settled_blocks_per_review));
        const std::vector<pile::BlockIndex> settled = settle_square(context, due, squares, place);
        if (settled.empty()) break_arch(context.debris, due.front(), blocks);
        gone.insert(gone.end(), settled.begin(), settled.end());
        failures += static_cast<int>(due.size() - settled.size());
    }
    remove_blocks(context.debris.debris, gone);
}

}  // namespace rubble
