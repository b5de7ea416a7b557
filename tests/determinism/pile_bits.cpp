// Runs one pile with each instruction set that this CPU has. It fails if they differ in any tick, and prints
// the one hash otherwise, which the determinism matrix compares between compilers and CPUs.
#include <cinttypes>
#include <cstdio>
#include <set>

#include "common/core/hash.h"
#include "common/core/polygon.h"
#include "common/core/random.h"
#include "server/pile/pile.h"

namespace rubble::pile {
namespace {

/// A round bowl about the origin, with a crate that falls into it.
class Bowl final : public Environment {
public:
    float clearance_px(Vec2 point) override { return radius_px - length(point); }
    Plane ground_near(Vec2 point) override {
        return {clearance_px(point), point * (-1 / (length(point) + 0.001F))};
    }
    std::span<const CoupledBody> bodies() override { return {&crate_, 1}; }
    std::vector<Polygon> parts_of(std::size_t /*body*/) override {
        return {box_polygon(crate_.bounds.low, crate_.bounds.high - crate_.bounds.low)};
    }

    void move_crate(const Reaction& reaction) {
        crate_.velocity = crate_.velocity + crate_.velocity_gain + reaction.impulse * crate_.inverse_mass;
        crate_.centre = crate_.centre + crate_.velocity * step_seconds + reaction.shift;
        crate_.bounds = Bounds{crate_.centre, crate_.centre}.grown(16);
    }

private:
    static constexpr float radius_px = 120;
    CoupledBody crate_{.id = 1,
                       .bounds = {{-16, -216}, {16, -184}},
                       .centre = {0, -200},
                       .velocity_gain = {0, 4},
                       .inverse_mass = 1.0F / 1024};
};

std::uint64_t hash_of_run(const Kernels& kernels) {
    Pile pile(kernels);
    Bowl bowl;
    Random random(1);
    const auto between = [&](double low, double high) { return static_cast<float>(random.real(low, high)); };
    Hasher hasher;
    for (std::uint32_t tick = 0; tick < 240; ++tick) {
        for (int i = 0; tick < 40 && tick % 10 == 0 && i < 100; ++i) {
            const float largest_px = i % 20 == 0 ? 16 : 6;
            pile.add({.centre = {between(-60, 60), between(-60, 0)},
                      .size = {between(3, largest_px), between(3, largest_px)},
                      .velocity_px_per_s = {between(-600, 600), -200},
                      .spin_rad_per_s = between(-12, 12),
                      .gravity_px_per_s2 = 980,
                      .bounce = 0.25F,
                      .burst = tick,
                      .one_way = i % 25 == 0});
        }
        for (BlockIndex slot = 1; tick == 180 && slot <= 50; ++slot) pile.remove(slot);
        pile.step(bowl);
        bowl.move_crate(pile.reactions()[0]);
        hasher.add(pile.hash());
    }
    return hasher.value();
}

}  // namespace
}  // namespace rubble::pile

int main() {
    std::set<std::uint64_t> hashes;
    for (const auto& [name, kernels] : rubble::pile::instruction_sets()) {
        const std::uint64_t hash = rubble::pile::hash_of_run(*kernels);
        std::fprintf(stderr, "%s: %016" PRIx64 "\n", name.data(), hash);
        hashes.insert(hash);
    }
    if (hashes.size() != 1) return 1;
    std::printf("%016" PRIx64 "\n", *hashes.begin());
}
