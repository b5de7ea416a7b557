#include <algorithm>

#include <gmock/gmock.h>

#include "common/core/error.h"
#include "common/core/random.h"
#include "server/content/scenario.h"
#include "server/sim/simulation.h"

namespace rubble {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::filesystem::path source_folder = RUBBLE_SOURCE_DIR;

Scenario golden_source(const std::string& name, const LoadOptions& options = {}) {
    return load_scenario(source_folder / "tests/golden/sources" / (name + ".toml"), options);
}

Scenario scenario_of(std::string_view toml, std::string_view lua = "") {
    const auto file = [](std::string_view text) { return Bytes(text.begin(), text.end()); };
    return load_scenario("match.toml", {{"match.toml", file(toml)}, {"rules.lua", file(lua)}}, {});
}

void step(Simulation& match, const Scenario& scenario) {
    std::vector<Command> commands;
    for (const TimedCommand& timed : scenario.commands) {
        if (timed.tick == match.tick()) commands.push_back(timed.command);
    }
    match.step(commands);
}

Simulation played(const Scenario& scenario, Tick ticks) {
    Simulation match(scenario.setup);
    while (match.tick() < ticks) step(match, scenario);
    return match;
}

Simulation& run(Simulation& match, int ticks) {
    for (int i = 0; i < ticks; ++i) match.step();
    return match;
}

std::vector<std::string> every_scenario() {
    std::vector<std::string> paths;
    for (const char* folder : {"tests/golden/sources", "examples"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder / folder)) {
            const std::filesystem::path name = entry.path().filename();
            const bool is_only_for_including = name == "game.toml" || name == "presentation.toml";
            if (name.extension() == ".toml" && !is_only_for_including)
                paths.push_back(entry.path().lexically_relative(source_folder));
        }
    }
    std::ranges::sort(paths);
    return paths;
}

class EveryScenario : public testing::TestWithParam<std::string> {};

TEST_P(EveryScenario, SavedAndLoadedAtEveryTickHasTheHashesOfAnUnbrokenRun) {
    const Scenario scenario = load_scenario(source_folder / GetParam());
    // A huge world takes too long to load so often. Its rules have scenarios on small ones.
    const Tick longest = scenario.setup.level->bounds.width > 4'096 ? 2 : 420;
    const Tick ticks =
        scenario.ticks.value_or(scenario.commands.empty() ? 30 : scenario.commands.back().tick + 30);
    Simulation unbroken(scenario.setup);
    Simulation reloaded(scenario.setup);
    while (unbroken.tick() < std::min(ticks, longest)) {
        if (reloaded.can_checkpoint_exactly())
            reloaded = Simulation(scenario.setup, reloaded.checkpoint().encode(), Restore::exact);
        ASSERT_EQ(reloaded.hashes(), unbroken.hashes()) << "on loading tick " << unbroken.tick();
        step(unbroken, scenario);
        step(reloaded, scenario);
        ASSERT_EQ(reloaded.hashes(), unbroken.hashes()) << "at tick " << unbroken.tick();
        ASSERT_TRUE(reloaded.view() == unbroken.view()) << "at tick " << unbroken.tick();
        ASSERT_TRUE(std::ranges::equal(reloaded.events(), unbroken.events()))
            << "at tick " << unbroken.tick();
    }
    EXPECT_TRUE(reloaded.checkpoint().encode() == unbroken.checkpoint().encode());
}

INSTANTIATE_TEST_SUITE_P(Checkpoints, EveryScenario, testing::ValuesIn(every_scenario()),
                         [](const auto& test) {
                             std::string name = test.param.substr(0, test.param.rfind('.'));
                             std::ranges::replace_if(
                                 name, [](char letter) { return std::isalnum(letter) == 0; }, '_');
                             return name;
                         });

TEST(Checkpoints, OneStaysAsItWasWhileTheMatchGoesOnAndAfterItHasGone) {
    const Scenario scenario = golden_source("bodies");
    auto match = std::make_unique<Simulation>(played(scenario, 30));
    const Checkpoint early = match->checkpoint();
    const Bytes bytes = early.encode();
    const World ground = match->world();
    while (match->tick() < 200) step(*match, scenario);
    EXPECT_TRUE(match->checkpoint().encode() != bytes);
    match.reset();
    EXPECT_TRUE(early.encode() == bytes);
    EXPECT_TRUE(early.world().blocked() == ground.blocked());
    EXPECT_EQ(early.world().pieces_checksum(), ground.pieces_checksum());
}

TEST(Checkpoints, TheSizeOfOneFollowsWhatChangedAndNotTheLevel) {
    const auto size_on = [](std::string_view size) {
        const Scenario scenario = scenario_of(fmt::format(R"(world = {{{0}}}
            object = [{{class = "terrain", x = 0, y = 0, {0}}}]
            at = [{{tick = 0, do = "carve", x = 100, y = 100, radius = 20}}])",
                                                          size));
        return played(scenario, 2).checkpoint().encode().size();
    };
    EXPECT_LT(size_on("width = 4096, height = 2048"), size_on("width = 256, height = 256") + 256);
}

void expect_the_same_places(const View& seen, const View& expected, float tolerance_px) {
    const auto compare = [&](const auto& some, const auto& others, const char* what) {
        ASSERT_EQ(some.size(), others.size()) << what;
        for (std::size_t i = 0; i < some.size(); ++i)
            EXPECT_LE(length(some[i].pose.position() - others[i].pose.position()), tolerance_px)
                << what << ' ' << i;
    };
    compare(seen.seesaws, expected.seesaws, "seesaw");
    compare(seen.props, expected.props, "prop");
    compare(seen.pieces, expected.pieces, "piece");
    EXPECT_EQ(seen.joints.size(), expected.joints.size());
    ASSERT_EQ(seen.characters.size(), expected.characters.size());
    for (std::size_t i = 0; i < seen.characters.size(); ++i) {
        EXPECT_LE(length(to_vec(seen.characters[i].state.centre - expected.characters[i].state.centre)),
                  tolerance_px)
            << seen.characters[i].name;
    }
}

std::size_t blocks_in(const View& view) {
    std::size_t blocks = 0;
    for (const BurstView& burst : view.bursts) blocks += burst.blocks.size();
    return blocks;
}

TEST(Checkpoints, TheWorldAloneGivesTheSameSceneWhichMovesOnAsItWould) {
    for (const auto& [name, tick] :
         {std::pair{"bodies", 70}, {"bodies", 280}, {"calls", 105}, {"seesaws", 100}}) {
        SCOPED_TRACE(fmt::format("{} at {}", name, tick));
        const Scenario scenario = golden_source(name);
        Simulation match = played(scenario, tick);
        Simulation loaded(scenario.setup, match.checkpoint().encode(), Restore::world);
        const View& view = loaded.view();
        EXPECT_TRUE(loaded.world().blocked() == match.world().blocked());
        EXPECT_TRUE(view.characters == match.view().characters);
        EXPECT_TRUE(view.round == match.view().round && view.values == match.view().values);
        EXPECT_TRUE(view.attributes == match.view().attributes);
        EXPECT_EQ(blocks_in(view), blocks_in(match.view()));
        expect_the_same_places(view, match.view(), 0.01F);
        expect_the_same_places(run(loaded, 4).view(), run(match, 4).view(), 2);
    }
}

TEST(Checkpoints, WhatWasOnlySeenGoesOnWithItsJointsAttachmentsAndTuning) {
    for (const auto& [name, tick] : {std::pair{"bodies", 280}, {"calls", 105}, {"seesaws", 100}}) {
        SCOPED_TRACE(name);
        const Scenario scenario = golden_source(name);
        const Simulation match = played(scenario, tick);
        Simulation loaded(scenario.setup, scenario.setup, match.world(), match.view());
        EXPECT_TRUE(loaded.view().characters == match.view().characters);
        expect_the_same_places(loaded.view(), match.view(), 0.5F);
        run(loaded, 3);
        expect_the_same_places(loaded.view(), match.view(), 25);
        EXPECT_TRUE(std::ranges::equal(loaded.view().props, match.view().props, {}, &PropView::carrier,
                                       &PropView::carrier));
    }
}

TEST(Checkpoints, AJointKeepsTheLimitsThatItHadFromItsStart) {
    const Scenario scenario = scenario_of(R"(world = {width = 400, height = 300}
        object = [{class = "crate", x = 100, y = 100, width = 60, height = 8},
                  {class = "joint", x = 130, y = 104, motor_speed = 90, lower_limit = 0, upper_limit = 250},
                  {class = "crate", x = 200, y = 200, width = 20, height = 8},
                  {class = "joint", kind = "slider", x = 210, y = 204, motor_speed = 20, lower_limit = 0, upper_limit = 60}])");
    const Simulation match = played(scenario, 140);
    Simulation from_world(scenario.setup, match.checkpoint().encode(), Restore::world);
    Simulation from_view(scenario.setup, scenario.setup, match.world(), match.view());
    for (Simulation* loaded : {&from_world, &from_view}) {
        const View& view = run(*loaded, 120).view();
        EXPECT_NEAR(view.props.at(0).pose.degrees(), 250 - 360, 3);
        EXPECT_NEAR(view.props.at(1).pose.position().x, 270, 1);
    }
}

constexpr std::string_view yard = R"(rules = "rules.lua"
    world = {width = 400, height = 300}
    object = [{class = "solid", x = 0, y = 280, width = 400, height = 20}]
    at = [{tick = 0, do = "join", player = "ann", x = 50, y = 270}]
)";

TEST(Checkpoints, EditedWeaponsKindsAndSettingsApplyToTheWorldThatIsKept) {
    const Scenario before = scenario_of(std::string(yard) + R"(
        kinds.barrel = {body = "dynamic", width = 20, height = 20}
        kinds.coin = {body = "none", width = 4, height = 4}
        kinds.lamp = {body = "none", width = 4, height = 4}
        weapons = {sling = {speed = 100}})",
                                        R"(function rubble.on_join(player)
            rubble.set_weapons(player, {"sling"})
            rubble.tune(player, {jump_speed = 500})
            for _, kind in ipairs({"barrel", "coin", "lamp"}) do rubble.set(rubble.spawn(kind, 200, 270), "was", kind) end
            rubble.state.visits = 7
        end)");
    const Scenario after = scenario_of(std::string(yard) + R"(
        kinds.anvil = {body = "none", width = 4, height = 4}
        kinds.axe = {body = "none", width = 4, height = 4}
        kinds.barrel = {body = "dynamic", width = 20, height = 10}
        kinds.lamp = {body = "none", width = 4, height = 4}
        weapons = {arrow = {speed = 900}, sling = {speed = 100}}
        settings = {character.walk_speed = 60, match.teams = 2})",
                                       R"(function rubble.on_start() rubble.publish("started", true) end
        function rubble.on_load()
            local found = {}
            for _, prop in ipairs(rubble.props()) do found[#found + 1] = prop.class .. "=" .. rubble.get(prop.id, "was") end
            rubble.publish("found", table.concat(found, " ") .. " " .. rubble.state.visits .. " " .. rubble.player("ann").weapon)
        end)");
    Simulation loaded(after.setup, played(before, 60).checkpoint().encode(), Restore::world);
    loaded.step(std::vector<Command>{SetInput{"ann", {.move = 1}}});
    const View& view = run(loaded, 59).view();
    EXPECT_EQ(view.values.at("found"), PublishedValue("barrel=barrel lamp=lamp 7 sling"));
    EXPECT_FALSE(view.values.contains("started"));
    EXPECT_EQ(view.attributes.size(), 2U);
    EXPECT_NEAR(view.characters[0].state.centre.x, 110, 1);
    EXPECT_GT(view.characters[0].state.tuning.jump, 0);
    EXPECT_EQ(view.characters[0].team, 1);
    EXPECT_EQ(view.tick, 120U);
}

TEST(Checkpoints, ASecretThatHasNoValueAtTheSaveIsStillASecretAfterIt) {
    const Scenario scenario = scenario_of(yard, R"(
        function rubble.on_join(player) rubble.set(player, "card", 1, {to = "server"}) rubble.set(player, "card", nil) end
        function rubble.on_tick(tick) if tick == 5 then rubble.set("ann", "card", 2) end end)");
    for (const Restore mode : {Restore::exact, Restore::world}) {
        Simulation loaded(scenario.setup, played(scenario, 3).checkpoint().encode(), mode);
        EXPECT_EQ(run(loaded, 3).view().attributes.find("ann")->values.at("card").visibility,
                  Visibility::server);
    }
}

TEST(Checkpoints, PiecesCanStillBeCarvedAwayOnceCollapseIsTurnedOff) {
    const Simulation match = played(golden_source("bodies"), 130);
    ASSERT_FALSE(match.view().pieces.empty());
    Simulation loaded(golden_source("bodies", {{"terrain.collapse=false"}}).setup,
                      match.checkpoint().encode(), Restore::world);
    loaded.step(std::vector<Command>{Carve{{480, 200}, 2'000}, Shatter{{0, 0, 60, 25}}});
    EXPECT_LT(loaded.view().pieces.size(), match.view().pieces.size());
    EXPECT_EQ(loaded.view().pieces.size(), loaded.world().pieces().size());
}

TEST(Checkpoints, ASuspendedCoroutineLeavesOnlyTheWorld) {
    const Scenario scenario = scenario_of(yard, R"(
        local waiting = coroutine.wrap(function() rubble.state.begun = true coroutine.yield() end)
        function rubble.on_tick(tick) if tick == 2 or tick == 4 then waiting() end end
        function rubble.on_load() rubble.publish("begun", rubble.state.begun) end)");
    Simulation match = played(scenario, 3);
    EXPECT_FALSE(match.can_checkpoint_exactly());
    const Checkpoint partial = match.checkpoint();
    EXPECT_FALSE(partial.is_exact());
    EXPECT_THAT([&] { Simulation(scenario.setup, partial.encode(), Restore::exact); },
                ThrowsMessage<InputError>(HasSubstr("coroutine")));
    Simulation loaded(scenario.setup, partial.encode(), Restore::world);
    EXPECT_EQ(run(loaded, 1).view().values.at("begun"), PublishedValue(true));
    EXPECT_TRUE(run(match, 1).checkpoint().is_exact());
}

TEST(Checkpoints, OneOfAnotherLevelOrCutShortIsRefusedWithTheCause) {
    const Scenario scenario = golden_source("bodies");
    const Bytes bytes = played(scenario, 50).checkpoint().encode();
    EXPECT_THAT([&] { Simulation(golden_source("calls").setup, bytes, Restore::world); },
                ThrowsMessage<InputError>(HasSubstr("do not fit the level")));
    EXPECT_THAT(
        [&] { Simulation(scenario.setup, ByteView(bytes).first(bytes.size() / 2), Restore::exact); },
        ThrowsMessage<InputError>(HasSubstr("the checkpoint cannot be used: its buffer is malformed")));
}

TEST(Checkpoints, OneWithBytesChangedAtRandomIsRefusedOrPlays) {
    const Scenario scenario = golden_source("calls");
    const Bytes whole = played(scenario, 105).checkpoint().encode();
    Random random(1);
    int refused = 0;
    constexpr int trials = 200;
    for (int trial = 0; trial < trials; ++trial) {
        Bytes damaged = whole;
        for (int i = 0; i < 3; ++i) damaged[random.next() % damaged.size()] ^= 1 << trial % 8;
        try {
            Simulation loaded(scenario.setup, damaged, trial % 3 == 0 ? Restore::world : Restore::exact);
            run(loaded, 3);
        } catch (const InputError&) {
            ++refused;
        }
    }
    EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(trials)));
}

}  // namespace
}  // namespace rubble
