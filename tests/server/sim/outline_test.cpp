#include "server/sim/terrain/outline.h"

#include <map>

#include "server/sim/terrain/distance_field.h"
#include "tests/server/sim/play.h"
#include "tests/server/sim/random_scenes.h"

namespace rubble {
namespace {

using Line = std::pair<Vec2, Vec2>;

std::vector<Line> lines_around(const Mask& mask) {
    std::vector<Line> lines;
    for (std::size_t chunk = 0; chunk < mask.chunks().size(); ++chunk) {
        const Vec2 corner = to_vec({mask.chunk_rect(chunk).x, mask.chunk_rect(chunk).y});
        for (const Outline& outline : trace_outlines(mask, chunk)) {
            EXPECT_NE(outline.before, outline.points.front());
            EXPECT_NE(outline.after, outline.points.back());
            for (std::size_t i = 1; i < outline.points.size(); ++i) {
                lines.emplace_back(outline.points[i - 1] + corner, outline.points[i] + corner);
            }
        }
    }
    return lines;
}

Mask scribbled_mask(std::uint64_t seed) {
    Random random(seed);
    Mask mask({-70, -30, 150, 140});
    scribble(mask, mask.area(), random);
    return mask;
}

/// Whether all within the tolerance of a point has the same value.
bool is_clear_of_edges(const Mask& mask, Vec2 point) {
    const Pixel pixel = pixel_at(point);
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            if (mask.at(pixel + Pixel{dx, dy}) != mask.at(pixel)) return false;
        }
    }
    return true;
}

/// How many times the lines wind round each pixel of a row.
std::vector<int> windings_in_row(const std::vector<Line>& lines, Rect area, float y) {
    std::vector<int> windings(area.width);
    for (const auto& [from, to] : lines) {
        if ((from.y > y) == (to.y > y)) continue;
        const float x = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
        for (int column = std::max(0, round_to_int(x) - area.x); column < area.width; ++column) {
            windings[column] += to.y < from.y ? 1 : -1;
        }
    }
    return windings;
}

TEST(Outlines, EncloseExactlyTheMaskWithinTheirTolerance) {
    static_assert(outline_tolerance_px == 1);
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        const Mask mask = scribbled_mask(seed);
        const std::vector<Line> lines = lines_around(mask);
        const Rect area = mask.area().grown(3);
        for (int y = area.y; y < area.bottom(); ++y) {
            const std::vector<int> windings = windings_in_row(lines, area, static_cast<float>(y) + 0.499F);
            for (int x = area.x; x < area.right(); ++x) {
                if (windings[x - area.x] == (mask.at({x, y}) ? 1 : 0)) continue;
                ASSERT_FALSE(is_clear_of_edges(mask, to_vec({x, y})))
                    << "seed " << seed << " at " << x << ", " << y;
            }
        }
    }
}

TEST(Outlines, JoinUpExactlyAndHaveNoLineTooShortForBox2D) {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        std::map<std::pair<float, float>, int> loose_ends;
        for (const auto& [from, to] : lines_around(scribbled_mask(seed))) {
            ASSERT_GT(length(to - from), 0.17F);
            ++loose_ends[{from.x, from.y}];
            --loose_ends[{to.x, to.y}];
        }
        EXPECT_THAT(loose_ends, testing::Each(testing::Pair(testing::_, 0))) << "seed " << seed;
    }
}

TEST(Outlines, KeepABoxAndASinglePixelExact) {
    for (const int side : {1, 30}) {
        Mask mask({0, 0, 64, 64});
        mask.fill({10, 10, side, side}, true);
        const auto far = static_cast<float>(10 + side);
        EXPECT_THAT(
            trace_outlines(mask, 0).at(0).points,
            testing::ElementsAre(Vec2{10, 10}, Vec2{far, 10}, Vec2{far, far}, Vec2{10, far}, Vec2{10, 10}));
    }
}

TEST(Outlines, TurnStairsIntoASlope) {
    Mask mask({0, 0, 192, 64});
    for (int x = 0; x < 192; ++x) mask.fill({x, 60 - x / 4, 1, 64}, true);
    EXPECT_THAT(trace_outlines(mask, 1), testing::Each(testing::Field(&Outline::points, testing::SizeIs(2))));
}

TEST(DistanceField, IgnoresAnEditBeyondItsArea) {
    Mask mask({0, 0, 10, 10});
    mask.set({5, 5}, true);
    DistanceField field(mask);
    const float before = field.clearance_px({5, 8});
    mask.set({5, 5}, false);
    for (const Pixel at : {Pixel{5, 100}, Pixel{100, 5}, Pixel{5, 9000}}) field.forget({at.x, at.y, 1, 1});
    EXPECT_EQ(field.clearance_px({5, 8}), before);
}

TEST(DistanceField, NeverOverstatesClearanceAndFollowsEdits) {
    Mask mask = scribbled_mask(3);
    DistanceField field(mask);
    Random random(5);
    for (int i = 0; i < 600; ++i) {
        const Pixel pixel = random_pixel(random, mask.area().grown(90));
        if (i % 20 == 0) {
            fill_disc(mask, pixel, 6);
            field.forget(disc_bounds(pixel, 6));
        }
        float nearest = 15;
        for (int dy = -15; dy <= 15; ++dy) {
            for (int dx = -15; dx <= 15; ++dx) {
                if (mask.at(pixel + Pixel{dx, dy})) nearest = std::min(nearest, length(to_vec({dx, dy})));
            }
        }
        ASSERT_NEAR(field.clearance_px(to_vec(pixel)), nearest - 0.95, 0.04) << pixel.x << ", " << pixel.y;
    }
}

}  // namespace
}  // namespace rubble
