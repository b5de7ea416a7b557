#include <set>

#include <nlohmann/json.hpp>

#include "common/recording/playback.h"
#include "common/world/cues.h"
#include "common/world/state_json.h"
#include "tests/server/room/arenas.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

Scenario directed(const std::string& rules, const TestLevel& level = quarry_level()) {
    Scenario scenario = scenario_of(level);
    scenario.setup.rules = Script{"rules.lua", rules};
    return scenario;
}

/// Each player's panel, label and camera say whose they are, and each is played a sound and shown an effect.
constexpr const char* whispering_rules = R"(
    function rubble.on_tick(tick)
        rubble.panel(nil, "clock", {type = "bar", value = tick})
        for _, player in ipairs(rubble.players()) do
            local name = player.name
            rubble.panel(name, "own", {type = "text", text = name .. tick})
            rubble.label(name, name, {to = name})
            rubble.camera(name, {follow = name})
            rubble.sound("hit", {to = name})
            rubble.effect("text", 0, 0, {to = name})
        end
    end)";

/// Everyone whose cues a client holds, or whose sounds and effects it has been sent.
std::set<std::string> audiences_of(Client& client) {
    std::set<std::string> names;
    for (const SharedCue& cue : client.view().cues.all()) names.insert(cue->key.viewer);
    for (const Event& event : client.take_events()) {
        if (event.type == EventType::sound || event.type == EventType::effect) names.insert(event.player);
    }
    return names;
}

TEST(DirectedMatch, WhatIsForOnePlayerReachesNoOtherAndARecordingHoldsItAll) {
    const TemporaryFolder folder;
    const std::string path = folder / "match.rubble";
    Scenario scenario = directed(whispering_rules);
    scenario.ticks = 400;
    VirtualMatch match(Room(scenario, recording_to(path)));
    match.join({.name = "ann"}, terrible_link);
    match.run(0.5);
    match.join({.name = "bob", .encoding = Encoding::plain});
    match.join({.name = "eve", .spectate = true});
    // A player whom the server makes may have a spectator's name.
    match.room.submit(Join{"eve"});
    match.run(0.5);
    std::map<Tick, CueTable> truth;
    const auto check = [&] {
        truth[match.simulation().tick()] = match.simulation().view().cues;
        for (Client& client : match.clients) {
            const std::string own = client.name() == "eve" ? "" : client.name();
            EXPECT_THAT(audiences_of(client), testing::IsSubsetOf({std::string(), own}));
        }
        return std::ranges::all_of(match.clients, &Client::finished);
    };
    EXPECT_EQ(panels_for(match.clients[1].view(), "bob").size(), 2U);
    EXPECT_EQ(panels_for(match.clients[2].view(), "").size(), 1U);
    EXPECT_THAT(events_of_type(match.clients[1].take_events(), EventType::sound),
                testing::Not(testing::IsEmpty()));
    ASSERT_TRUE(match.run_until(check, 30));
    check();
    EXPECT_EQ(cues_json(match.clients[0].view(), "ann"), cues_json(match.simulation().view(), "ann"));

    // Another thread writes the file.
    ASSERT_TRUE(eventually([&] { return match.run_until([&] { return match.room.finished(); }, 0.1); }));
    Playback playback{std::filesystem::path(path)};
    for (const Tick tick : {399U, 290U, 310U}) {
        playback.seek(tick);
        EXPECT_TRUE(playback.view().cues == truth.at(tick)) << tick;
    }
}

TEST(DirectedMatch, ABarThatChangesEachTickAddsLittleToWhatItsPlayerIsSent) {
    const auto kilobits_per_s = [](const std::string& value) {
        VirtualMatch match(
            Room(directed("function rubble.on_tick(tick) rubble.panel('ann', 'power', "
                          "{type = 'bar', anchor = 'bottom', value = " +
                          value + "}) end")));
        match.join({.name = "ann"});
        match.run(0.5);
        const std::uint64_t before = match.room.stats().bytes_sent;
        match.run(2);
        return static_cast<double>(match.room.stats().bytes_sent - before) * 8 / 1000 / 2;
    };
    const double added = kilobits_per_s("tick / 333") - kilobits_per_s("0");
    RecordProperty("kilobits_per_s", std::to_string(added));
    EXPECT_GT(added, 0);
    EXPECT_LT(added, 30);
}

TEST(DirectedMatch, AClientThatFellBehindEndsWithTheServersPanels) {
    VirtualMatch match(Room(directed(R"(
        local left = 0
        function rubble.on_join() left = 90 end
        function rubble.on_tick()
            if left == 0 then return end
            left = left - 1
            local panel = {type = "column"}
            for i = 1, 150 do panel[i] = ("%x%x"):format(math.random(0), math.random(0)) end
            rubble.panel("ann", "p" .. left % 3, left % 7 ~= 0 and panel or nil)
        end)")));
    Client& ann = match.join({.name = "ann"}, "rtt=40,bandwidth=200");
    match.run(12);
    EXPECT_EQ(ann.view().cues.all().size(), 2U);
    EXPECT_TRUE(ann.view().cues == match.simulation().view().cues);
    EXPECT_EQ(ann.stats().reconnections, 0U);
}

TEST(DirectedMatch, AViewSizeFollowsTheCameraToTheEndOfAShot) {
    TestLevel level(4000, 400);
    level.terrain({0, 300, 4000, 100}).prop({3300, 284, 16, 16});
    level.prop({700, 284, 16, 16});
    level.level.spawns = {{{500, 290}}};
    level.settings.network.view_width = level.settings.network.view_height = 400;
    level.settings.network.open_spectating = true;
    VirtualMatch match(Room(directed(R"(
        function rubble.on_command(_, name)
            if name == "wide" then return rubble.camera("ann", {zoom = 0.1}) end
            rubble.camera(nil, {follow = rubble.shoot("bazooka", 3100, 0, 0, 0)})
        end)",
                                     level)));
    Client& ann = match.join({.name = "ann"});
    Client& watcher = match.join({.spectate = true});
    const auto props_seen = [](const Client& client) {
        std::vector<int> definitions;
        for (const PropView& prop : client.view().props) definitions.push_back(prop.definition);
        return definitions;
    };
    ann.send("follow");
    match.run(0.5);
    EXPECT_THAT(props_seen(ann), testing::ElementsAre(0));
    EXPECT_THAT(props_seen(watcher), testing::ElementsAre(0));
    EXPECT_EQ(ann.view().projectiles.size(), 1U);
    EXPECT_EQ(place_of(ann.view(), "ann").x, 500);
    match.run(3);
    EXPECT_EQ(events_of_type(ann.take_events(), EventType::explosion).size(), 1U);
    EXPECT_THAT(props_seen(ann), testing::ElementsAre(1));
    ann.send("wide");
    match.run(0.5);
    EXPECT_THAT(props_seen(ann), testing::ElementsAre(0, 1));
}

}  // namespace
}  // namespace rubble
