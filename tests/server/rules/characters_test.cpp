// Where characters and weapons meet other features. The rules serve here to tune, rope and build.

#include "common/world/build.h"
#include "tests/server/rules/ruled_match.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

/// Ann is in a match whose rules make one call for each signal, named after it.
class Ann {
public:
    Ann(const TestLevel& level, Pixel start, const std::string& calls)
        : match("local calls = {" + calls +
                    "} function rubble.on_signal(name) calls[name]() end "
                    "function rubble.on_death(death) print('died', death.player) end",
                level) {
        run(1, {Join{"ann", start}});
    }

    const Ann& run(int ticks, std::vector<Command> commands = {}) {
        lines = match.play(std::move(commands), ticks);
        return *this;
    }
    const Ann& call(const std::string& name, int ticks = 1) { return run(ticks, {Signal{name}}); }
    const CharacterView& player(std::size_t index = 0) const {
        return match.simulation.view().characters.at(index);
    }
    Pixel centre() const { return player().state.centre; }
    Rect box() const { return character_box(player().state, match.simulation.setup().settings); }

    RuledMatch match;
    std::vector<std::string> lines;
};

/// Unbreakable, around a room.
TestLevel sealed_room(Rect room, int wall_px) {
    TestLevel level(800, 600);
    level.solid(room.grown(wall_px)).level.solid.fill(room, false);
    return level;
}

constexpr auto sizes =
    "tall = function() rubble.tune('ann', {height = 40}) end, "
    "wide = function() rubble.tune('ann', {width = 30}) end";

TEST(Growing, WaitsInALowTunnelAndHappensOnLeavingIt) {
    Ann ann(TestLevel(800, 600).solid({0, 400, 800, 200}).solid({0, 0, 450, 376}), {400, 390}, sizes);
    EXPECT_EQ(ann.call("tall", 30).box(), (Rect{395, 380, 10, 20}));
    EXPECT_EQ(ann.run(40, {SetInput{"ann", {.move = 1}}}).box(), (Rect{475, 360, 10, 40}));
}

TEST(Growing, GoesAwayFromAThinWallAndNeverThroughIt) {
    Ann ann(sealed_room({400, 300, 32, 100}, 1), {405, 390}, sizes);
    EXPECT_EQ(ann.call("wide").box(), (Rect{400, 380, 30, 20}));
}

TEST(Growing, RisesInABowl) {
    Ann ann(classic_level(), {250, 190}, sizes);
    ann.run(60, {Carve{{250, 200}, 30}});
    EXPECT_EQ(ann.call("wide").box().width, 30);
}

TEST(Growing, StaysOnTopOfAOneWayRamp) {
    TestLevel level(800, 600);
    for (int x = 100; x < 400; ++x) add_platform(level, {x, 660 - x, 1, 2});
    Ann ann(level, {250, 390}, sizes);
    ann.run(30);
    const Rect box = ann.call("wide").box();
    EXPECT_EQ(box.width, 30);
    EXPECT_EQ(box.bottom(), 660 - (box.right() - 1));
}

TEST(Burial, LeadsRoundACornerAndNotThroughANearerWall) {
    TestLevel level = sealed_room({300, 300, 200, 100}, 1).solid({300, 360, 160, 2});
    Ann ann(level, {310, 390},
            "fill = function() rubble.fill_polygon{{300, 362}, {500, 362}, {500, 400}, {300, 400}} end");
    ann.call("fill", 30);
    EXPECT_GT(ann.centre().x, 455);
    EXPECT_LT(ann.centre().x, 500);
    EXPECT_EQ(ann.box().bottom(), 362);
}

TEST(Burial, WithNoWayOutKillsAndTheRulesHearOfIt) {
    Ann ann(sealed_room({300, 300, 100, 100}, 1), {350, 390}, "");
    EXPECT_THAT(ann.run(3, {Fill{{350, 350}, 80}}).lines, ElementsAre("died ann"));
}

TEST(Burial, UnderACrateInATunnelLeadsAlongTheTunnelAndNotThroughItsRoof) {
    const TestLevel level = TestLevel(800, 600).terrain({0, 400, 800, 2}).terrain({0, 376, 800, 2});
    Ann ann(level, {400, 390}, "drop = function() rubble.spawn('crate', 390, 389, 400, 20) end");
    EXPECT_EQ(ann.call("drop", 5).centre().y, 390);
    EXPECT_GT(ann.centre().x, 590);
}

constexpr auto hook_overhead =
    "hook = function() local ann = rubble.player('ann') "
    "local hit = rubble.cast_ray(ann.x, ann.y, ann.x, 0, 'ann') rubble.rope('ann', hit.x, hit.y) end, "
    "remove = function() rubble.remove(rubble.props()[1].id) end";

TEST(Rope, GoesWithTheLiftThatItIsTiedTo) {
    TestLevel level(800, 900);
    add_lift(level, {350, 400, 100, 10}, {0, -380}, 240);
    Ann ann(level, {400, 510}, hook_overhead);
    const int length = ann.call("hook").player().state.rope.length;
    EXPECT_NEAR(ann.run(60).centre().y, 510 - 240, 4);
    EXPECT_EQ(ann.player().state.rope.length, length);
}

TEST(Rope, DropsWhenItsCrateGoes) {
    TestLevel level =
        TestLevel(800, 600).solid({300, 120, 60, 10}).solid({440, 120, 60, 10}).solid({0, 560, 800, 40});
    level.prop({340, 100, 120, 20});
    Ann ann(level, {400, 300}, hook_overhead);
    EXPECT_NEAR(ann.call("hook", 60).centre().y, 300, 2);
    EXPECT_EQ(ann.call("remove", 60).centre().y, 550);
}

TEST(Rope, DropsWhenItsPartOfAPieceIsCarvedAway) {
    TestLevel level =
        TestLevel(800, 600).solid({0, 560, 800, 40}).solid({0, 100, 50, 10}).terrain({50, 100, 300, 20});
    level.solid({90, 122, 110, 10}).solid({240, 122, 110, 10}).settings.terrain.collapse = true;
    Ann ann(level, {220, 550}, hook_overhead);
    ann.run(30, {Carve{{55, 110}, 20}});
    EXPECT_NEAR(ann.run(30, {Signal{"hook"}, SetInput{"ann", {.climb = -1}}}).centre().y, 490, 3);
    EXPECT_EQ(ann.run(40, {Carve{{220, 120}, 10}}).centre().y, 550);
}

TEST(Rope, TipsTheRigidSeesawThatItIsTiedTo) {
    TestLevel level(800, 900);
    level.seesaw({300, 200, 200, 10}, SeesawMode::rigid);
    Ann ann(level, {480, 300}, hook_overhead);
    EXPECT_GT(ann.call("hook", 60).match.simulation.view().seesaws[0].pose.degrees(), 20);
}

class Rewinding : public testing::Test {
protected:
    Rewinding() {
        level.settings.network.rewind = 0.25;
        level.settings.weapons[0].hitscan = true;
    }

    /// Ann, who sees the others 12 ticks late, fires to the right in the step to tick 43.
    int bobs_health(Pixel anns_start, Pixel bobs_start) const {
        Ann ann(level, anns_start, "crouch = function() rubble.tune('bob', {height = 6}) end");
        ann.run(35, {Join{"bob", bobs_start}});
        ann.call("crouch", 6);
        return ann.run(2, {SetInput{"ann", {.fire = true, .lag = 12}}}).player(1).health;
    }

    TestLevel level{800, 600};
};

TEST_F(Rewinding, RemembersHowTallATargetWas) {
    level.solid({0, 560, 800, 40});
    EXPECT_EQ(bobs_health({100, 550}, {400, 550}), 90);
}

TEST_F(Rewinding, PutsBackTheLiftThatATargetRides) {
    add_lift(level.solid({0, 410, 120, 10}), {400, 500, 120, 40}, {0, -400}, 180);
    EXPECT_EQ(bobs_health({100, 400}, {460, 487}), 90);
}

TEST_F(Rewinding, PutsBackAShooterWhoRidesTheSameLift) {
    add_lift(level, {300, 500, 200, 40}, {0, -400}, 180);
    EXPECT_EQ(bobs_health({320, 490}, {480, 487}), 90);
}

}  // namespace
}  // namespace rubble
