#include "tests/server/room/arenas.h"

namespace rubble {
namespace {

/// A player at a round trip of 150 ms. The rules make two characters, and the signal `next` gives the player
/// the other one.
class HandOver : public testing::Test {
protected:
    static Scenario scenario() {
        TestLevel level = quarry_level();
        level.settings.match.spawn_players = false;
        level.prop({780, 180, 60, 20});
        Scenario made = scenario_of(level);
        made.setup.rules = Script{"turns.lua", R"(
            local squad, turn = {}, 1
            function rubble.on_start()
                for i, x in ipairs{200, 500} do squad[i] = rubble.spawn_character{x = x, y = 185} end
            end
            function rubble.on_join(player) rubble.control(player, squad[1]) end
            function rubble.on_signal(name)
                if name == "next" then turn = 3 - turn; rubble.control("a", squad[turn]) end
                if name == "none" then rubble.control("a", nil) end
                if name == "mount" then rubble.mount(squad[turn], rubble.props()[1].id, 10, -20) end
                if name == "kick" then rubble.push(rubble.props()[1].id, -250, -250) end
            end)"};
        return made;
    }

    HandOver() { match.run(2); }

    void signal(const std::string& name) { match.room.submit(Signal{name, "{}"}); }
    const CharacterView& own() const { return *character_named(client.view(), "a"); }

    std::map<EntityId, Pixel> drawn() const {
        std::map<EntityId, Pixel> places;
        for_each_character(client.view(), [&](const CharacterView& character) {
            EXPECT_TRUE(places.emplace(character.id, character.state.centre).second);
        });
        return places;
    }

    VirtualMatch match{Room(scenario())};
    Client& client = match.join({.name = "a"}, "rtt=150");
};

TEST_F(HandOver, TheNewCharacterAnswersItsFirstInputAtOnceAndIsNeverCorrected) {
    const EntityId first = own().id;
    signal("next");
    ASSERT_TRUE(match.run_until([&] { return own().id != first; }, 1));
    const int x = own().state.centre.x;
    const std::uint64_t corrected = client.stats().corrected_ticks;
    client.set_input({.move = 1});
    match.run(0.05);
    EXPECT_GT(own().state.centre.x, x);
    EXPECT_EQ(place_of(match.simulation().view(), "a").x, x);
    match.run(1);
    EXPECT_EQ(client.stats().corrected_ticks, corrected);
}

TEST_F(HandOver, InMidStrideNeitherCharacterJumpsVanishesOrIsDoubled) {
    client.set_input({.move = 1});
    match.run(0.3);
    const int stride = own().velocity_px_per_s.x / ticks_per_second + 1;
    std::map<EntityId, Pixel> before = drawn();
    for (const char* turn : {"next", "none", "next"}) {
        signal(turn);
        match.run(0.5, [&] {
            const std::map<EntityId, Pixel> now = drawn();
            ASSERT_EQ(now.size(), 2U);
            // Each has a round trip's walk to make up, which would be a dozen strides at once.
            for (const auto& [id, place] : now) EXPECT_LE(std::abs(place.x - before.at(id).x), 4 * stride);
            before = now;
        });
    }
}

TEST_F(HandOver, AShotThatEndsATurnFliesOnAndIsNotTakenBack) {
    client.set_input({.fire = true, .aim = aim_of_degrees(-5)});
    match.tick();
    client.set_input({.aim = aim_of_degrees(-5)});
    ASSERT_TRUE(match.run_until([&] { return !match.simulation().view().projectiles.empty(); }, 1));
    signal("none");
    int reached = 0;
    match.run(0.3, [&] {
        ASSERT_EQ(client.view().projectiles.size(), 1U);
        const int x = client.view().projectiles[0].position.x;
        EXPECT_GT(x, reached);
        reached = x;
    });
    EXPECT_TRUE(own().is_bodiless);
}

TEST_F(HandOver, ARiderIsDrawnOnItsSeatWhileItsMountFlies) {
    signal("mount");
    match.run(1);
    const Vec2 start = client.view().props.at(0).pose.position();
    signal("kick");
    match.run(1, [&] {
        const Vec2 seat = client.view().props.at(0).pose.frame().to_world({10, -20});
        EXPECT_LT(length(to_vec(own().state.centre) - seat), 1.5F);
    });
    EXPECT_GT(length(client.view().props.at(0).pose.position() - start), 50);
}

}  // namespace
}  // namespace rubble
