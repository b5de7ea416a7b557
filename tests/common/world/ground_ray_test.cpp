#include "common/world/ground_ray.h"

#include <cmath>

#include <gtest/gtest.h>

#include "common/core/random.h"

namespace rubble {
namespace {

/// Goes into whichever of the next two pixels the line comes to first, and up or down at a corner.
std::optional<GroundHit> walked_to_solid(const Mask& blocked, Vec2 from, Vec2 to) {
    const auto leaves_at = [](int pixel, double start, double end) {
        return start == end ? 2 : (pixel + (end > start ? 1 : 0) - start) / (end - start);
    };
    GroundHit hit{0, pixel_at(from), {0, -1}};
    while (!blocked.at(hit.pixel)) {
        const double across = leaves_at(hit.pixel.x, from.x, to.x);
        const double down = leaves_at(hit.pixel.y, from.y, to.y);
        if (std::min(across, down) > 1) return std::nullopt;
        const Pixel step =
            across < down ? Pixel{to.x > from.x ? 1 : -1, 0} : Pixel{0, to.y > from.y ? 1 : -1};
        hit = {static_cast<float>(std::min(across, down)), hit.pixel + step, to_vec(step) * -1};
    }
    return hit;
}

Mask specks_and_bars(Random& random) {
    Mask mask({-130, -70, 600, 400});
    for (int left = random.integer(1, 400); left > 0; --left) {
        const int longest = random.chance(0.02) ? 90 : 1;
        mask.fill({random.integer(-130, 470), random.integer(-70, 330), random.integer(1, longest),
                   random.integer(1, longest)},
                  true);
    }
    return mask;
}

TEST(GroundRay, LeapsGiveWhatAWalkThroughEveryPixelGives) {
    Random random(1);
    int hits = 0;
    for (int round = 0; round < 40; ++round) {
        const Mask mask = specks_and_bars(random);
        for (int ray = 0; ray < 200; ++ray) {
            // Whole and half pixels and simple slopes send a line through corners, and end it on edges.
            const float grain = ray % 3 == 0 ? 1 : ray % 3 == 1 ? 0.5F : 0.01F;
            const int grains = round_to_int(500 / grain);
            const Vec2 from =
                to_vec({random.integer(-grains, grains), random.integer(-grains, grains)}) * grain;
            const Vec2 to = ray % 2 == 0 ? to_vec({random.integer(-200, 500), random.integer(-100, 400)})
                                         : from + to_vec({random.integer(-7, 7), random.integer(-7, 7)}) * 90;
            const std::optional<GroundHit> walked = walked_to_solid(mask, from, to);
            const std::optional<GroundHit> leapt = first_solid_between(mask, from, to);
            ASSERT_EQ(leapt.has_value(), walked.has_value()) << round << " " << ray;
            if (!walked || !leapt) continue;
            ++hits;
            ASSERT_EQ(leapt->pixel, walked->pixel) << round << " " << ray;
            ASSERT_EQ(leapt->share, walked->share);
            ASSERT_EQ(leapt->side, walked->side);
        }
    }
    EXPECT_GT(hits, 1'000);
}

}  // namespace
}  // namespace rubble
