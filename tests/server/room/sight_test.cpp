#include <set>

#include "tests/server/room/arenas.h"

namespace rubble {
namespace {

/// 4,000 px of flat ground, seen 400 px at a time. Ann starts at x = 500.
TestLevel long_field() {
    TestLevel level(4000, 400);
    level.terrain({0, 300, 4000, 60}).solid({0, 360, 4000, 40}).tiles({100, 4, 1, 1});
    level.prop({3300, 284, 16, 16});
    level.prop({600, 284, 16, 16});
    level.level.spawns = {{{500, 290}}};
    level.settings.network.view_width = 400;
    level.settings.network.view_height = 400;
    level.settings.network.open_spectating = true;
    return level;
}

TEST(Sight, APlayerIsSentNothingOfWhatIsFarAwayButItsEditsAndTheScores) {
    VirtualMatch match(long_field());
    match.room.submit(Join{"bob", Pixel{3100, 290}});
    Client& ann = match.join({.name = "ann"});
    ann.set_focus({3200, 200});
    match.room.submit(SetInput{"bob", {.fire = true}});
    match.room.submit(Shatter{{100, 4, 1, 1}});
    match.room.submit(Carve{{3000, 310}, 20});
    ann.take_events();
    match.run(1, [&] {
        ASSERT_THAT(ann.view().projectiles, testing::IsEmpty());
        ASSERT_THAT(ann.view().bursts, testing::IsEmpty());
    });
    ASSERT_THAT(match.simulation().view().bursts, testing::Not(testing::IsEmpty()));
    ASSERT_EQ(ann.view().props.size(), 1U);
    EXPECT_EQ(ann.view().props[0].definition, 1);
    EXPECT_EQ(place_of(ann.view(), "bob"), Pixel());
    EXPECT_FALSE(character_named(ann.view(), "bob")->alive);
    EXPECT_THAT(ann.take_events(), testing::IsEmpty());
    EXPECT_TRUE(match.has_servers_ground(ann));

    for (int shot = 0; shot < 10; ++shot) match.room.submit(Shoot{{3060, 290}, {900, 0}});
    match.run(0.5);
    EXPECT_EQ(character_named(ann.view(), "bob")->deaths, 1);
    const std::vector<Event> deaths = ann.take_events();
    ASSERT_EQ(deaths.size(), 1U);
    EXPECT_LT(deaths[0].at.x, 0);
}

TEST(Sight, ASpectatorSeesWhereItLooks) {
    VirtualMatch match(long_field());
    Client& watcher = match.join({.spectate = true});
    for (const auto& [x, definition] : {std::pair(3200, 0), std::pair(500, 1), std::pair(3200, 0)}) {
        watcher.set_focus({x, 200});
        match.run(0.5);
        ASSERT_EQ(watcher.view().props.size(), 1U);
        EXPECT_TRUE(watcher.view().props[0] == match.simulation().view().props[definition]);
    }
}

TEST(Sight, ABeamIsSentToWhoeverSeesAnyOfItsPath) {
    TestLevel level = long_field();
    level.settings.weapons[0].hitscan = true;
    VirtualMatch match(level);
    Client& watcher = match.join({.spectate = true});
    watcher.set_focus({2000, 200});
    match.run(0.5);
    match.room.submit(Shoot{{100, 50}, {900, 0}});
    match.run(0.5);
    const std::vector<Event> beams = events_of_type(watcher.take_events(), EventType::beam);
    ASSERT_EQ(beams.size(), 1U);
    EXPECT_EQ(beams[0].at2, (Pixel{1544, 50}));
    EXPECT_EQ(beams[0].at, (Pixel{2456, 50}));
}

TEST(Sight, AFallenTilesBreakIsSentWhereItLiesAndNotAtItsOldHome) {
    TestLevel level(400, 2000);
    level.solid({0, 1900, 400, 100}).solid({0, 0, 400, 32}).tiles({5, 1, 1, 2});
    level.settings.terrain.collapse = true;
    level.settings.network.open_spectating = true;
    level.settings.network.view_width = level.settings.network.view_height = 400;
    VirtualMatch match(level);

    Client& above = match.join({.spectate = true});
    Client& below = match.join({.spectate = true});
    above.set_focus({200, 100});
    below.set_focus({200, 1800});
    match.room.submit(Shatter{{5, 1, 1, 1}});
    match.run(1);
    above.take_events();
    match.run(3);
    const std::vector<Event> breaks = events_of_type(below.take_events(), EventType::tile_broken);
    ASSERT_EQ(breaks.size(), 1U);
    EXPECT_EQ(breaks[0].at, (Pixel{5, 2}));
    EXPECT_NEAR(breaks[0].at2.value().y, 1884, 20);
    EXPECT_THAT(events_of_type(above.take_events(), EventType::tile_broken), testing::IsEmpty());
}

class SightOverSeeds : public OverSeeds {};

TEST_P(SightOverSeeds, ThingsComeAndGoOutsideTheViewAndAreRightWithinIt) {
    TestLevel level = long_field();
    level.settings.character.walk_speed = 500;
    level.settings.character.health = 100'000;
    VirtualMatch match(level, GetParam());
    for (int i = 0; i < 12; ++i) match.room.submit(Join{std::to_string(i), Pixel{100 + 130 * i, 290}});
    Client& ann = match.join(
        {.name = "ann", .encoding = GetParam() == 1 ? Encoding::plain : Encoding::packed}, distant_link);
    match.run(0.5);
    Random random(GetParam());
    std::set<std::string> shown;
    int crossings = -1;
    match.run(6, [&] {
        const auto move = static_cast<std::int8_t>(random.integer(-1, 1));
        const std::string mover = std::to_string(random.integer(0, 11));
        const int x = place_of(match.simulation().view(), mover).x;
        match.room.submit(
            SetInput{mover, {.move = x < 200 ? std::int8_t{1} : move, .fire = random.chance(0.2)}});
        const bool is_first = crossings < 0;
        crossings = std::max(crossings, 0);
        for (const CharacterView& character : ann.view().characters) {
            if (character.alive == shown.contains(character.name)) continue;
            character.alive ? void(shown.insert(character.name)) : void(shown.erase(character.name));
            if (is_first) continue;
            ++crossings;
            const int distance = std::abs(place_of(match.simulation().view(), character.name).x -
                                          place_of(ann.view(), "ann").x);
            EXPECT_TRUE(distance > 200 ||
                        character_named(match.simulation().view(), character.name)->deaths > 0)
                << character.name;
        }
    });
    EXPECT_GT(crossings, 3);
    for (int i = 0; i < 12; ++i) match.room.submit(SetInput{std::to_string(i), {}});
    match.run(2);
    for (const CharacterView& truth : match.simulation().view().characters) {
        const int distance = std::abs(truth.state.centre.x - place_of(ann.view(), "ann").x);
        const CharacterView& seen = *character_named(ann.view(), truth.name);
        EXPECT_TRUE(distance >= 450 || seen == truth) << truth.name;
        EXPECT_TRUE(distance <= 530 || !seen.alive) << truth.name;
    }
    EXPECT_EQ(ann.generation(), 1U);
}

INSTANTIATE_TEST_SUITE_P(Seeds, SightOverSeeds, testing::Range(1, 4));

}  // namespace
}  // namespace rubble
