#include "tests/server/sim/play.h"

namespace rubble {
namespace {

TickHashes hashes_after(const std::vector<Command>& commands) {
    Simulation sim(classic_level().setup());
    sim.step(commands);
    return sim.hashes();
}

TEST(Hashes, CoverAHeldInputThatHasDoneNothingYet) {
    const std::vector idle{join_at(100, 190)};
    const std::vector pointing{join_at(100, 190), hold({.target = {5, 5}})};
    EXPECT_NE(hashes_after(pointing)[Subsystem::characters], hashes_after(idle)[Subsystem::characters]);
}

TEST(Hashes, CoverAProjectilesOwner) {
    const auto of_a_shot_by = [](const char* name) {
        return hashes_after({join_at(100, 190, name), hold({.fire = true}, name)})[Subsystem::projectiles];
    };
    EXPECT_NE(of_a_shot_by("a"), of_a_shot_by("b"));
}

TEST(Hashes, CoverTheLastAttacker) {
    const auto after_a_hit_by = [](const std::string& name) {
        Simulation sim(classic_level().setup());
        sim.step(std::vector{join_at(100, 190, name), join_at(150, 190, "c"), hold({.fire = true}, name)});
        for (int i = 0; i < 5; ++i) sim.step();
        sim.step(std::vector<Command>{Leave{name}});
        EXPECT_EQ(sim.view().characters.at(0).health, 90);
        return sim.hashes();
    };
    EXPECT_NE(after_a_hit_by("a"), after_a_hit_by("b"));
}

}  // namespace
}  // namespace rubble
