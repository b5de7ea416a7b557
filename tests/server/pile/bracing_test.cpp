#include <gtest/gtest.h>

#include "server/pile/pile.h"

namespace rubble::pile {
namespace {

/// A floor at y = 0, and a heavy, weightless slab whose underside slopes down to the floor at x = 7.
class Overhang final : public Environment {
public:
    float clearance_px(Vec2 point) override { return -point.y; }
    Plane ground_near(Vec2 point) override { return {-point.y, {0, -1}}; }
    std::span<const CoupledBody> bodies() override { return {&slab_, 1}; }
    std::vector<Polygon> parts_of(std::size_t /*body*/) override {
        return {{{-73, -60}, {100, -60}, {100, 0}, {7, 0}}};
    }
    /// Returns its speed.
    float react(const Reaction& reaction) {
        slab_.velocity = slab_.velocity + reaction.impulse * slab_.inverse_mass;
        return length(slab_.velocity);
    }

private:
    CoupledBody slab_{
        .id = 1, .bounds = {{-73, -60}, {100, 0}}, .centre = {30, -30}, .inverse_mass = 1.0F / 15'000};
};

TEST(PileAndBodies, ABlockThatIsStruckUnderAHeavyBodyDoesNotThrowIt) {
    Pile pile;
    Overhang overhang;
    const auto add = [&](float x) {
        return pile.add({.centre = {x, -3}, .size = {6, 6}, .gravity_px_per_s2 = 980});
    };
    add(-4);
    const BlockIndex striker = add(-12);
    for (int tick = 0; tick < 4; ++tick) pile.step(overhang);
    pile.add_velocity(striker, {600, 0});
    float fastest_px_per_s = 0;
    for (int tick = 0; tick < 10; ++tick) {
        pile.step(overhang);
        fastest_px_per_s = std::max(fastest_px_per_s, overhang.react(pile.reactions()[0]));
    }
    // The striker's momentum is worth 1.4 px/s. A block that bears the slab may pass on 10 before it is found
    // out.
    EXPECT_GT(fastest_px_per_s, 0.5);
    EXPECT_LT(fastest_px_per_s, 15);
}

}  // namespace
}  // namespace rubble::pile
