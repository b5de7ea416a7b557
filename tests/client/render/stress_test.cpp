#include <gtest/gtest.h>

#include "tests/client/render/studio.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

/// A ledge from x = 100 on, whose tip a post holds up.
MatchSetup propped_ledge(int length, bool stress = true) {
    TestLevel level = TestLevel(550, 400).terrain({0, 200, 100, 200}).terrain({100, 200, length, 16});
    level.terrain({92 + length, 216, 8, 184});
    level.settings.terrain.collapse = true;
    level.settings.terrain.stress = stress;
    return level.setup();
}

Color color_at(const Image& image, Pixel pixel) {
    return image.pixels[static_cast<std::size_t>(pixel.y) * image.width + pixel.x];
}

TEST(StressView, TintsALedgeRedAtItsRootAndGreenNearItsTip) {
    const auto picture = [](bool stress) {
        return Studio(propped_ledge(190, stress)).step({Carve{{286, 222}, 8}}, 60).framed({}, true);
    };
    const Image tinted = picture(true);
    const Image plain = picture(false);
    EXPECT_GT(color_at(tinted, {102, 208}).red, 2 * color_at(tinted, {102, 208}).green);
    EXPECT_GT(color_at(tinted, {245, 208}).green, 2 * color_at(tinted, {245, 208}).red);
    EXPECT_NE(color_at(tinted, {245, 208}), color_at(plain, {245, 208}));
    EXPECT_EQ(color_at(tinted, {50, 208}), color_at(plain, {50, 208}));
}

TEST(StressView, AWarningDrawsACrackAtTheRootAndDustBelowIt) {
    const auto picture = [](bool stress, Rect part) {
        const Image whole = Studio(propped_ledge(300, stress)).step({Carve{{396, 380}, 8}}, 50).framed();
        Image cut{part.width, part.height};
        cut.pixels.clear();
        for (int y = part.y; y < part.bottom(); ++y) {
            for (int x = part.x; x < part.right(); ++x) cut.pixels.push_back(color_at(whole, {x, y}));
        }
        return cut;
    };
    for (const Rect part : {Rect{96, 200, 8, 10}, {100, 222, 12, 30}})
        EXPECT_GT(count_differences(picture(true, part), picture(false, part), 20), 12);
}

}  // namespace
}  // namespace rubble
