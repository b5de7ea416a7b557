#pragma once

#include <vector>

#include <gmock/gmock.h>

#include "common/world/movement.h"
#include "server/sim/simulation.h"
#include "tests/support/scenes.h"

namespace rubble {

/// A simulation that keeps its events, with short ways to drive and read it.
class Play {
public:
    explicit Play(const TestLevel& level) : sim(level.setup()) {}

    /// Applies the commands in the first of the ticks.
    Play& run(int ticks, std::vector<Command> commands = {}) {
        for (int i = 0; i < ticks; ++i) {
            sim.step(commands);
            commands.clear();
            events.insert(events.end(), sim.events().begin(), sim.events().end());
        }
        return *this;
    }

    const View& view() const { return sim.view(); }
    const CharacterView& player(std::size_t index = 0) const { return view().characters.at(index); }
    Pixel centre(std::size_t index = 0) const { return player(index).state.centre; }
    Vec2 prop(std::size_t index = 0) const { return view().props.at(index).pose.position(); }
    double angle() const { return view().seesaws.at(0).pose.degrees(); }
    double speed() const { return static_cast<double>(view().seesaws.at(0).speed) / angle_steps_per_degree; }
    Vec2 on_seesaw(Vec2 point) const { return view().seesaws.at(0).pose.frame().to_local(point); }

    std::vector<Vec2> blocks() const {
        std::vector<Vec2> centres;
        for (const BurstView& burst : view().bursts) {
            for (const BlockView& block : burst.blocks)
                centres.push_back(to_vec({block.x, block.y}) * (1.0F / block_steps_per_px));
        }
        return centres;
    }

    int count(EventType type) const {
        return static_cast<int>(
            std::count_if(events.begin(), events.end(), [&](const Event& e) { return e.type == type; }));
    }

    bool stands_free(std::size_t index = 0) const {
        const std::vector<Obstacle> obstacles = obstacles_in(view(), sim.world());
        return is_free(centre(index), {sim.setup().settings, sim.world().blocked(), obstacles},
                       player(index).state.tuning);
    }

    Simulation sim;
    std::vector<Event> events;
};

inline Command join_at(int x, int y, std::string name = "a") {
    return Join{std::move(name), Pixel{x, y}};
}

inline Command hold(Input input, std::string name = "a") {
    return SetInput{std::move(name), input};
}

inline WeaponIndex weapon(std::string_view name) {
    return weapon_named(builtin_weapons(), name);
}

inline void PrintTo(Pixel pixel, std::ostream* out) {
    *out << '(' << pixel.x << ", " << pixel.y << ')';
}

}  // namespace rubble
