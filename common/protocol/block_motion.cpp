#include "common/protocol/block_motion.h"

#include <algorithm>
#include <cmath>

#include "common/world/blocks.h"

namespace rubble {
namespace {

/// Half a step, and a little for the simulation's own rounding.
constexpr std::int64_t rounding_slack = fine_step * 51 / 100;

/// A bound that keeps the arithmetic within 64 bits, whatever the baselines hold.
constexpr std::int64_t longest_flight_steps = 1 << 20;

}  // namespace

std::vector<std::int64_t> block_gravities(const MatchSetup& setup) {
    std::vector<std::int64_t> gravities;
    for (const DebrisSettings& debris : debris_settings_by_kind(*setup.level, setup.settings)) {
        const double px_per_s2 = setup.settings.physics.gravity * debris.gravity_scale;
        gravities.push_back(std::llround(px_per_s2 * (block_steps_per_px * fine_step) /
                                         (ticks_per_second * ticks_per_second)));
    }
    return gravities;
}

FlightForecast::FlightForecast(Tick tick, Baselines baselines, std::int64_t gravity) {
    const auto age = [&](std::size_t n) -> std::int64_t { return tick - baselines[n].tick; };
    for (std::size_t older = 0; older < baselines.size(); ++older) {
        drop_[older] = gravity * age(older) * age(older) / 2;
        if (older > 1) stretch_[older] = (age(older) - age(0)) * fine_step / (age(older - 1) - age(0));
        for (std::size_t newer = 0; newer < older; ++newer) {
            reach_[newer][older] = age(newer) * fine_step / (age(older) - age(newer));
        }
    }
}

std::int32_t FlightForecast::pace(const BlockPast& past) const {
    const std::int64_t steps = std::abs(past.travel(0, y_axis)) + std::abs(past.travel(0, x_axis)) +
                               std::abs(past.travel(0, angle_axis));
    return nearest_step(steps * reach_[0][1]);
}

FreeFlight FlightForecast::flight(const BlockPast& past) const {
    constexpr std::int64_t far = longest_flight_steps * fine_step;
    FreeFlight flight{{-far, -far, -far}, {far, far, far}, 1};
    // Each baseline's fine offset from the newest. With the drop taken out, a flight is a straight line.
    std::array<std::array<std::int64_t, 3>, max_baselines> line{{{-drop_[0], 0, 0}}};
    for (std::size_t older = 1; older < past.count; ++older) {
        BlockSteps offset;
        for (std::size_t axis = 0; axis < 3; ++axis)
            offset[axis] = past.places[older][axis] - past.places[0][axis];
        // A block may have turned several times since an old baseline.
        const std::int32_t turned = nearest_step(line[older - 1][angle_axis] * stretch_[older] >> fine_bits);
        line[older] = {offset[y_axis] * fine_step - drop_[older], offset[x_axis] * fine_step,
                       (turned + shortest(offset[angle_axis] - turned, angle_axis)) * fine_step};
        FreeFlight narrower = flight;
        for (std::size_t newer = 0; newer < older; ++newer) {
            const std::int64_t reach = reach_[newer][older];
            const std::int64_t slack = rounding_slack + (2 * rounding_slack * reach >> fine_bits);
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const std::int64_t now =
                    line[newer][axis] + ((line[newer][axis] - line[older][axis]) * reach >> fine_bits);
                narrower.least[axis] = std::max(narrower.least[axis], now - slack);
                narrower.most[axis] = std::min(narrower.most[axis], now + slack);
            }
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (narrower.least[axis] > narrower.most[axis]) return flight;
        }
        flight = narrower;
        ++flight.witnesses;
    }
    return flight;
}

}  // namespace rubble
