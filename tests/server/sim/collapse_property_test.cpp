#include "common/core/polygon.h"
#include "common/world/disc.h"
#include "server/sim/pieces/convex_parts.h"
#include "tests/server/sim/collapse_scenes.h"
#include "tests/server/sim/random_scenes.h"

namespace rubble {
namespace {

constexpr Rect quarry_bounds{-96, -64, 320, 256};

/// A pixel at a time, so that it shares nothing with the search that it checks.
std::vector<std::vector<Pixel>> plain_regions(Mask mask) {
    std::vector<std::vector<Pixel>> regions;
    const Rect area = mask.area();
    for (Pixel start{0, area.y}; start.y < area.bottom(); ++start.y) {
        for (start.x = area.x; start.x < area.right(); ++start.x) {
            if (!mask.at(start)) continue;
            std::vector<Pixel>& region = regions.emplace_back(1, start);
            mask.set(start, false);
            for (std::size_t i = 0; i < region.size(); ++i) {
                for (const Pixel way : {Pixel{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
                    const Pixel next = region[i] + way;
                    if (!mask.at(next)) continue;
                    mask.set(next, false);
                    region.push_back(next);
                }
            }
        }
    }
    return regions;
}

/// The regions that touch neither a solid nor the level's sides or bottom.
std::vector<std::vector<Pixel>> hanging_regions(const World& world) {
    std::vector<std::vector<Pixel>> regions = plain_regions(world.blocked());
    std::erase_if(regions, [&](const std::vector<Pixel>& region) {
        return std::ranges::any_of(region, [&](Pixel p) {
            return world.solid().at(p) || p.x == quarry_bounds.x || p.x == quarry_bounds.right() - 1 ||
                   p.y == quarry_bounds.bottom() - 1;
        });
    });
    return regions;
}

/// Thin, tangled ground with some tiles, over a floor that has a gap.
TestLevel random_quarry(Random& random) {
    TestLevel level(quarry_bounds);
    for (int i = 0; i < 14; ++i) {
        const Pixel at = random_pixel(random, {-96, -40, 300, 120});
        const Pixel size{random.integer(1, 14), random.integer(40, 160)};
        level.terrain(random.chance(0.5) ? Rect{at.x, at.y, size.x, size.y}
                                         : Rect{at.x, at.y, size.y, size.x});
    }
    scribble(level.level.terrain, {-60, -40, 240, 160}, random);
    for (int i = 0; i < 5; ++i) level.tiles({random.integer(-2, 5), random.integer(-1, 3), 1, 1});
    // With nothing under a solid or a tile, each pixel counts once.
    for (const TileAddress address : World(level.setup().level, 0).breakable_tiles_near(quarry_bounds))
        level.level.terrain.fill({32 * address.cell.x, 32 * address.cell.y, 32, 32}, false);
    level.level.terrain.fill({-96, 176, 320, 16}, false);
    level.solid({-96, 176, 200, 16});
    level.settings.terrain.collapse = true;
    level.settings.terrain.max_pieces = 8;
    level.settings.terrain.crumble_size = random.chance(0.5) ? 0 : 64;
    level.settings.debris.max_blocks = 50;
    return level;
}

/// Follows the edits in a world of its own, and checks what each may do to the count of pixels.
class PixelLedger {
public:
    explicit PixelLedger(const Play& play)
        : world_(play.sim.setup().level, play.sim.setup().settings.terrain.speck_size), at_start_(pixels()) {}

    void follow(const Edit& edit) {
        const std::int64_t before = pixels();
        const std::shared_ptr<const Piece> piece = world_.piece(edit.target);
        Mask near_carve =
            (piece ? piece->terrain : world_.terrain()).cropped(disc_bounds(edit.at, edit.radius_px + 4));
        world_.apply(edit);
        if (edit.kind == EditKind::carve) {
            const std::shared_ptr<const Piece> rest = world_.piece(edit.target);
            if (rest || !piece) near_carve.erase(rest ? rest->terrain : world_.terrain());
            gone_ += near_carve.count();
        }
        if (edit.kind == EditKind::break_tile) gone_ += 32 * 32;
        if (edit.kind == EditKind::remove_piece) gone_ += piece->pixels;
        if (edit.kind == EditKind::lift) ++lifts;
        EXPECT_EQ(pixels() + gone_, at_start_)
            << "edit of kind " << static_cast<int>(edit.kind) << " from " << before;
    }

    const World& world() const { return world_; }
    int lifts = 0;

private:
    std::int64_t pixels() const { return world_.blocked().count() + pixels_in_pieces(world_); }

    World world_;
    std::int64_t at_start_;
    std::int64_t gone_ = 0;
};

std::vector<Command> random_cuts(Random& random) {
    std::vector<Command> cuts;
    for (int left = random.integer(1, 3); left > 0; --left) {
        const Pixel at = random_pixel(random, quarry_bounds);
        if (random.chance(0.2)) {
            cuts.emplace_back(
                Shoot{to_vec(at), to_vec(random_pixel(random, {-900, -900, 1800, 1800})), weapon("bazooka")});
        } else {
            cuts.emplace_back(Carve{at, random.integer(0, 22)});
        }
    }
    return cuts;
}

/// Each region that hangs must be what is left of a different one that hung at the start.
void expect_only_islands_hang(const World& world, const std::vector<Mask>& islands) {
    std::vector<bool> seen(islands.size());
    for (const std::vector<Pixel>& region : hanging_regions(world)) {
        const auto island =
            std::ranges::find_if(islands, [&](const Mask& mask) { return mask.at(region[0]); });
        ASSERT_NE(island, islands.end()) << "nothing holds " << testing::PrintToString(region[0]);
        EXPECT_FALSE(seen[island - islands.begin()]) << "two parts of an island hang";
        seen[island - islands.begin()] = true;
    }
}

/// Returns how many pieces were lifted.
int quarry_at_random(int seed) {
    Random random(seed);
    Play play(random_quarry(random));
    std::vector<Mask> islands;
    for (const std::vector<Pixel>& region : hanging_regions(play.sim.world())) {
        Mask& island = islands.emplace_back(quarry_bounds);
        for (const Pixel pixel : region) island.set(pixel, true);
    }
    PixelLedger ledger(play);
    for (int tick = 0; tick < 240 && !testing::Test::HasFailure(); ++tick) {
        SCOPED_TRACE(testing::Message() << "seed " << seed << ", tick " << tick);
        const World& world =
            play.run(1, tick % 4 == 0 ? random_cuts(random) : std::vector<Command>{}).sim.world();
        for (const Edit& edit : play.sim.edits()) ledger.follow(edit);
        EXPECT_EQ(ledger.world().pieces_checksum(), world.pieces_checksum());
        EXPECT_EQ(play.view().pieces.size(), world.pieces().size());
        EXPECT_LE(world.pieces().size(), 8U);
        if (play.sim.edits().empty()) continue;
        EXPECT_EQ(ledger.world().blocked(), world.blocked());
        expect_only_islands_hang(world, islands);
    }
    for (const auto& piece : play.sim.world().pieces())
        EXPECT_EQ(plain_regions(piece->shape).size(), 1U) << seed;
    return ledger.lifts;
}

// Box2D's assertions abort, so this also shows that no cut makes a shape that it cannot take.
TEST(RandomCollapse, NoPixelIsLostAndNothingStandsUnheld) {
    // --gtest_shuffle --gtest_repeat=N tries other seeds.
    const int first = testing::GTEST_FLAG(shuffle) ? 8 * testing::UnitTest::GetInstance()->random_seed() : 0;
    int lifts = 0;
    for (int seed = first; seed < first + 8; ++seed) lifts += quarry_at_random(seed);
    EXPECT_GT(lifts, 100);
}

TEST(RandomCollapse, WhatIsStillHeldNeverFalls) {
    for (int seed = 0; seed < 8; ++seed) {
        Random random(seed);
        TestLevel level = random_quarry(random);
        // Without islands, a world in which nothing falls shows which regions are held.
        level.level.layers[2].cells.assign(level.level.layers[2].cells.size(), 0);
        for (const std::vector<Pixel>& region : hanging_regions(World(level.setup().level, 0))) {
            for (const Pixel pixel : region) level.level.terrain.set(pixel, false);
        }
        Play play(level);
        World rigid(play.sim.setup().level, level.settings.terrain.speck_size);
        for (int tick = 0; tick < 80; ++tick) {
            const Carve disc{random_pixel(random, quarry_bounds), random.integer(0, 22)};
            play.run(1, {disc});
            rigid.apply({EditKind::carve, disc.centre, disc.radius_px});
        }
        Mask held = rigid.blocked();
        for (const std::vector<Pixel>& region : hanging_regions(rigid)) {
            for (const Pixel pixel : region) held.set(pixel, false);
        }
        EXPECT_EQ(play.sim.world().blocked(), held) << "seed " << seed;
    }
}

TEST(ConvexParts, CoverARandomMaskToWithinAPixel) {
    for (int seed = 0; seed < 12; ++seed) {
        Random random(seed);
        Mask mask({-20, 30, 90, 70});
        scribble(mask, mask.area(), random);
        const std::vector<Polygon> parts = convex_parts(mask, {});
        ASSERT_LT(parts.size(), max_convex_parts);
        Mask covered(mask.area().grown(4));
        for (const Polygon& part : parts) {
            ASSERT_TRUE(is_usable_part(part)) << "seed " << seed;
            covered.fill_polygon(part);
        }
        const auto expect_near = [&](const Mask& from, const Mask& to, int reach_px) {
            from.for_each_run([&](Rect run) {
                for (int x = run.x; x < run.right(); ++x)
                    ASSERT_TRUE(to.any(Rect{x, run.y, 1, 1}.grown(reach_px))) << "seed " << seed;
            });
        };
        expect_near(mask, covered, 1);
        expect_near(covered, mask, 2);
    }
}

TEST(ConvexParts, AreFewForPlainShapesAndBoundedForNoise) {
    Mask mask({0, 0, 256, 256});
    mask.fill({0, 0, 200, 20}, true);
    EXPECT_EQ(convex_parts(mask, {}).size(), 1U);
    mask.fill({0, 20, 20, 100}, true);
    EXPECT_EQ(convex_parts(mask, {}).size(), 2U);
    mask.fill({0, 100, 200, 20}, true);
    EXPECT_EQ(convex_parts(mask, {}).size(), 3U);
    Random random(1);
    for (int i = 0; i < 30'000; ++i) mask.set(random_pixel(random, mask.area()), true);
    EXPECT_LE(convex_parts(mask, {}).size(), 2 * max_convex_parts);
}

}  // namespace
}  // namespace rubble
