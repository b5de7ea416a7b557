// Counts how often each of the block coder's bits is 0 in some sample storms. None has the benchmark's seed.
#include <fmt/core.h>

#include "common/protocol/packed_blocks.h"
#include "server/replication/held_ticks.h"
#include "server/sim/simulation.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

struct BitCounter {
    static constexpr bool knows_values = true;

    bool bit(const Probability& probability, bool value) {
        const auto offset =
            reinterpret_cast<std::uintptr_t>(&probability) - reinterpret_cast<std::uintptr_t>(&probabilities);
        if (offset < sizeof probabilities) ++counts[offset / sizeof probability][value ? 1 : 0];
        return value;
    }

    BlockProbabilities probabilities{};
    std::array<std::array<double, 2>, block_probability_count> counts{};
};

/// Each snapshot is coded for a near, a middling and a far client.
void count_storm(const TestLevel& level, BitCounter& counter) {
    Simulation simulation(level.setup());
    const std::vector<std::int64_t> gravities = block_gravities(simulation.setup());
    std::map<Tick, std::map<GroupKey, std::shared_ptr<const View>>> groups;
    simulation.step(std::array{storm_command(1)});
    for (; simulation.tick() < 300; simulation.step()) {
        const Tick now = simulation.tick();
        if (now % 2 != 0) continue;
        for (auto& [key, bodies] : split_into_groups(simulation.view()))
            groups[now][key] = std::make_shared<View>(std::move(bodies));
        for (const Tick delay : {4, 6, 6, 6, 10}) {
            HeldTicks held;
            for (Tick tick = 2; tick + delay <= now; tick += 2) held.add(tick);
            for (const auto& [key, bodies] : groups[now]) {
                std::vector<Sample> baselines;
                for (const Tick age : held.baselines(now, 2)) {
                    if (age != 0) baselines.push_back({now - age, groups[now - age][key]});
                }
                if (!baselines.empty() && *baselines[0].bodies == *bodies) continue;
                code_blocks(counter, counter.probabilities, {key, now, baselines, gravities}, *bodies);
            }
        }
    }
}

TestLevel sample_level(int seed) {
    TestLevel level = storm_level(1);
    level.seed = 1000 + seed;
    if (seed == 3) level.settings.debris.impulse = 300;
    if (seed == 5) level.settings.debris.blocks_per_side = 4;
    for (int x = 32; seed >= 5 && x < 1248; x += 4) {
        const int height = round_to_int(60 + 50 * sin_cos_degrees(x).sin);
        level.terrain({x, 640 - height, 4, height});
    }
    return level;
}

}  // namespace
}  // namespace rubble

int main() try {
    rubble::BitCounter counter;
    for (int seed = 0; seed < 7; ++seed) rubble::count_storm(rubble::sample_level(seed), counter);
    int column = 0;
    for (const auto& [zeros, ones] : counter.counts) {
        fmt::print("{},{}", static_cast<int>(256 * (zeros + 2) / (zeros + ones + 4)),
                   ++column % 24 == 0 ? "\n" : "");
    }
    fmt::print("\n");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
