#include "tests/server/sim/play.h"

namespace rubble {
namespace {

TickHashes hashes_after(std::uint32_t revision, const std::vector<Command>& commands) {
    MatchSetup setup = classic_level().setup();
    setup.revision = revision;
    Simulation sim(setup);
    sim.step(commands);
    return sim.hashes();
}

TEST(Hashes, CoverAHeldInputThatHasDoneNothingYet) {
    const std::vector idle{join_at(100, 190)};
    const std::vector pointing{join_at(100, 190), hold({.target = {5, 5}})};
    EXPECT_EQ(hashes_after(1, pointing), hashes_after(1, idle));
    EXPECT_NE(hashes_after(2, pointing)[Subsystem::characters], hashes_after(2, idle)[Subsystem::characters]);
}

TEST(Hashes, CoverAProjectilesOwner) {
    const auto of_a_shot_by = [](std::uint32_t revision, const char* name) {
        return hashes_after(revision,
                            {join_at(100, 190, name), hold({.fire = true}, name)})[Subsystem::projectiles];
    };
    EXPECT_EQ(of_a_shot_by(1, "a"), of_a_shot_by(1, "b"));
    EXPECT_NE(of_a_shot_by(2, "a"), of_a_shot_by(2, "b"));
}

TEST(Hashes, CoverTheLastAttacker) {
    const auto after_a_hit_by = [](std::uint32_t revision, const std::string& name) {
        MatchSetup setup = classic_level().setup();
        setup.revision = revision;
        Simulation sim(setup);
        sim.step(std::vector{join_at(100, 190, name), join_at(150, 190, "c"), hold({.fire = true}, name)});
        for (int i = 0; i < 5; ++i) sim.step();
        sim.step(std::vector<Command>{Leave{name}});
        EXPECT_EQ(sim.view().characters.at(0).health, 90);
        return sim.hashes();
    };
    EXPECT_EQ(after_a_hit_by(1, "a"), after_a_hit_by(1, "b"));
    EXPECT_NE(after_a_hit_by(2, "a"), after_a_hit_by(2, "b"));
}

}  // namespace
}  // namespace rubble
