#include "common/world/free_place.h"

#include <tuple>

#include <gtest/gtest.h>

#include "common/core/random.h"

namespace rubble {
namespace {

/// Smaller is better.
auto rank_of(Pixel offset) {
    return std::tuple(offset.x * offset.x + offset.y * offset.y, offset.y, offset.x);
}

std::optional<Pixel> nearest_of_all(int reach_px, const Surroundings& around, const Tuning& tuning) {
    std::optional<Pixel> best;
    for (int y = -reach_px; y <= reach_px; ++y) {
        for (int x = -reach_px; x <= reach_px; ++x) {
            const bool is_better =
                x * x + y * y <= reach_px * reach_px && (!best || rank_of({x, y}) < rank_of(*best));
            if (is_better && is_free({x, y}, around, tuning)) best = {x, y};
        }
    }
    return best;
}

TEST(FreePlace, TheSearchSkipsNoPlaceThatIsNearer) {
    Random random(1);
    const Settings settings;
    const auto somewhere = [&] { return Pixel{random.integer(-60, 60), random.integer(-60, 60)}; };
    const auto some_size = [&] { return Pixel{random.integer(1, 30), random.integer(1, 30)}; };
    int far_finds = 0;
    for (int round = 0; round < 60; ++round) {
        Mask blocked({-80, -80, 160, 160});
        std::vector<Obstacle> obstacles;
        for (EntityId id = 1; id <= 14; ++id) {
            const Pixel size = some_size();
            blocked.fill(Rect{0, 0, size.x, size.y}.moved(somewhere()), true);
            const Vec2 middle = to_vec(somewhere());
            const Pose pose = Pose::of(middle, random.real(0, 360));
            obstacles.push_back(place_obstacle(id, pose, plain_box_parts(some_size())));
        }
        const Surroundings around{settings, blocked, obstacles};
        const Tuning tuning{.width = random.integer(-8, 20), .height = random.integer(-8, 20)};
        const std::optional<Pixel> nearest = nearest_of_all(40, around, tuning);
        ASSERT_EQ(nearest_free_place({}, 40, around, tuning), nearest) << round;
        far_finds += nearest && length(to_vec(*nearest)) > 16 ? 1 : 0;
    }
    EXPECT_GT(far_finds, 10);
}

}  // namespace
}  // namespace rubble
