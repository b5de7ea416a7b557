#include <algorithm>
#include <fstream>

#include <nlohmann/json.hpp>

#include "common/core/text.h"
#include "common/world/cues.h"
#include "common/world/movement.h"
#include "server/content/level/layer_roles.h"
#include "server/content/level/object_classes.h"
#include "server/content/level/overrides.h"
#include "server/sim/simulation.h"
#include "tests/server/content/fixtures.h"

namespace rubble {
namespace {

std::filesystem::path example(const std::string& name) {
    return RUBBLE_SOURCE_DIR "/examples/" + name;
}

TEST(Examples, TheBuiltInLevelIsTheDemoAndHasEveryMechanic) {
    const MatchSetup builtin = builtin_scenario().setup;
    EXPECT_TRUE(*builtin.level == *load_scenario(example("demo/demo.toml")).setup.level);
    const World world(builtin.level, 0);
    EXPECT_GT(world.terrain_pixels(), 0);
    EXPECT_GT(world.breakable_tiles(), 0);
    EXPECT_FALSE(builtin.level->seesaws.empty());
    EXPECT_TRUE(Folder().with("s.toml", "[server]\nlisten = ':1'").level("s.toml") == *builtin.level);
}

/// The view at the tick `last` of one of the artillery game's tests, whose rules are run afresh at `edited`.
View artillery_edited_at(const std::string& test, Tick edited, Tick last) {
    const Scenario scenario = load_scenario(example("artillery/tests/" + test + ".toml"));
    Simulation match(scenario.setup);
    while (match.tick() < last) {
        if (match.tick() == edited)
            match = Simulation(scenario.setup, match.checkpoint().encode(), Restore::world);
        std::vector<Command> commands;
        for (const TimedCommand& timed : scenario.commands) {
            if (timed.tick == match.tick()) commands.push_back(timed.command);
        }
        match.step(commands);
        for (const Event& event : match.events())
            EXPECT_NE(event.type, EventType::script_error) << event.text;
    }
    return match.view();
}

TEST(Examples, ArtilleryGoesOnUnderEditedRulesWithItsLitMineAndItsComputersTurn) {
    const auto is_hurt = [](const CharacterView& soldier) { return soldier.health < 100; };
    EXPECT_EQ(std::ranges::count_if(artillery_edited_at("mine", 180, 300).npcs, is_hurt), 1);
    EXPECT_EQ(std::ranges::count_if(artillery_edited_at("computer", 340, 700).npcs, is_hurt), 1);
}

/// The mine's rules on its small level.
struct SmallMine {
    void play(std::vector<Command> commands, int ticks = 4) {
        for (int tick = 0; tick < ticks; ++tick) {
            match.step(std::exchange(commands, {}));
            for (const Event& event : match.events())
                EXPECT_NE(event.type, EventType::script_error) << event.text;
        }
    }

    /// As their pack shows it.
    std::string coal_of(const std::string& player) const {
        const auto pack = match.view().cues.find({player, CueKind::panel, std::string("pack")});
        return pack != nullptr ? nlohmann::json::parse(pack->json)
                                     .at("children")[2]["children"][1]["text"]
                                     .get<std::string>()
                               : "";
    }

    MatchSetup setup = load_scenario(example("mine/tests/field.toml")).setup;
    Simulation match{setup};
};

TEST(Examples, WhatIsDugInTheMineBelongsToTheAccountAndOutlivesRestartsAndEditedRules) {
    SmallMine mine;
    mine.play(
        {Join{"ann", Pixel{385, 390}, 0, "one"}, SetInput{"ann", {.carve = true, .target = {416, 384}}}});
    ASSERT_EQ(mine.coal_of("ann"), "6");
    mine.play({Leave{"ann"}});
    const std::int64_t ground = mine.match.world().terrain_pixels();

    mine.match = Simulation(mine.setup, mine.match.checkpoint().encode(), Restore::exact);
    std::string& rules = mine.setup.rules->modules.at("pack");
    const std::string start = "stone = 8, coal = 4";
    rules.replace(rules.find(start), start.size(), "stone = 8, coal = 1");
    mine.match = Simulation(mine.setup, mine.match.checkpoint().encode(), Restore::world);
    mine.play({Join{"annie", {}, 0, "one"}, Join{"ann", {}, 0, "two"}});
    EXPECT_EQ(mine.coal_of("annie"), "6");
    EXPECT_EQ(mine.coal_of("ann"), "1");
    EXPECT_EQ(mine.match.world().terrain_pixels(), ground);
}

TEST(Examples, AGrubOfTheMineHatchesInACaveAndFindsItsWayToAMiner) {
    SmallMine mine;
    mine.setup.settings.terrain.stress = false;
    mine.match = Simulation(mine.setup);
    std::vector<Command> cave;
    for (int x = 300; x <= 900; x += 40) cave.emplace_back(Carve{{x, 640}, 110});
    mine.play(cave);
    mine.play({Join{"ann", Pixel{600, 735}}}, 11 * ticks_per_second);
    EXPECT_FALSE(mine.match.view().npcs.empty());
    EXPECT_LT(mine.match.view().characters.at(0).health, 100);
}

TEST(Examples, TheMineHasUnder400LinesOfLua) {
    const Script rules = *SmallMine().setup.rules;
    auto lines = std::ranges::count(rules.source, '\n');
    for (const auto& module : rules.modules) lines += std::ranges::count(module.second, '\n');
    EXPECT_LT(lines, 400);
}

TEST(Examples, LoadWithoutWarningsAndNothingStartsInAWallOrFallsOut) {
    for (const char* name : {"demo", "hills", "castle", "seesaws", "siege"}) {
        SCOPED_TRACE(name);
        const Scenario scenario = load_scenario(example(fmt::format("{0}/{0}.toml", name)));
        EXPECT_THAT(scenario.warnings, IsEmpty());
        const Level& level = *scenario.setup.level;
        Simulation simulation(scenario.setup);
        const std::vector<Obstacle> bodies = obstacles_in(simulation.view(), simulation.world());
        std::vector<Command> joins;
        for (const Spawn& spawn : level.spawns) {
            EXPECT_TRUE(
                is_free(spawn.centre, {scenario.setup.settings, simulation.world().blocked(), bodies}))
                << joins.size();
            joins.emplace_back(Join{std::to_string(joins.size()), spawn.centre});
        }
        EXPECT_GE(joins.size(), 8U);
        simulation.step(joins);
        while (simulation.tick() < 300) {
            simulation.step();
            for (const Event& event : simulation.events()) EXPECT_NE(event.type, EventType::out_of_bounds);
        }
    }
}

TEST(Examples, TheDemosTowerGroansFallsAndSettlesWithinTenSeconds) {
    const Scenario scenario = load_scenario(example("demo/collapse.toml"));
    EXPECT_THAT(scenario.warnings, IsEmpty());
    Simulation simulation(scenario.setup);
    std::vector<EventType> tower;
    while (simulation.tick() < 440) {
        std::vector<Command> due;
        for (const auto& [tick, command] : scenario.commands) {
            if (tick == simulation.tick()) due.push_back(command);
        }
        simulation.step(due);
        for (const Event& event : simulation.events()) {
            if (event.amount > 10'000) tower.push_back(event.type);
        }
    }
    EXPECT_THAT(tower, ElementsAre(EventType::strained, EventType::collapsed, EventType::settled));
    EXPECT_EQ(simulation.world().breakable_tiles(),
              World(builtin_scenario().setup.level, 0).breakable_tiles());
}

/// Tiled must offer each property that a class reads, with the value that it has when it is left out.
void expect_types_match_loader(const nlohmann::json& types, const char* members_key) {
    for (std::size_t index = 0; index < object_class_names.size(); ++index) {
        const std::string name(object_class_names[index]);
        SCOPED_TRACE(name);
        const auto type = std::find_if(types.begin(), types.end(),
                                       [&](const auto& other) { return other["name"] == name; });
        ASSERT_NE(type, types.end());
        std::vector<std::string> offered;
        std::string defaults;
        for (const nlohmann::json& member : type->at(members_key)) {
            const nlohmann::json& value = member.at("value");
            offered.push_back(member.at("name"));
            defaults +=
                properties({{offered.back(), value.is_string() ? value.get<std::string>() : value.dump()}});
        }
        std::vector<std::string> read;
        for (const std::string_view key : properties_of(static_cast<ObjectClass>(index)))
            read.emplace_back(short_key(key));
        EXPECT_THAT(offered, testing::UnorderedElementsAreArray(read));

        const auto level_with = [&](const std::string& content) {
            Level level =
                Folder()
                    .with_objects(fmt::format(
                        R"(<object class="crate" width="8" height="8"/><object class="{}" width="8" height="8">{}</object>)",
                        name, content))
                    .level();
            level.objects.clear();
            for (auto& tile : level.tile_kinds)
                EXPECT_TRUE(with_overrides({}, std::exchange(tile.overrides, {})) == Settings());
            for (auto& seesaw : level.seesaws)
                EXPECT_TRUE(with_overrides({}, std::exchange(seesaw.overrides, {})) == Settings());
            return level;
        };
        EXPECT_TRUE(level_with(defaults) == level_with(""));
    }
}

TEST(TiledTypes, TheProjectsClassesAgreeWithTheLoader) {
    expect_types_match_loader(
        nlohmann::json::parse(std::ifstream(example("rubble.tiled-project")))["propertyTypes"], "members");
}

// Tiled 1.9 and later put each object type in the place of any class of its name that objects or tiles may
// have.
TEST(TiledTypes, EachRoleHasAClassThatOnlyLayersUse) {
    const auto types = nlohmann::json::parse(std::ifstream(example("rubble.tiled-project")))["propertyTypes"];
    std::vector<std::string> for_layers;
    for (const nlohmann::json& type : types) {
        if (type.value("useAs", nlohmann::json()) == nlohmann::json::array({"layer"}))
            for_layers.push_back(type["name"]);
    }
    EXPECT_THAT(for_layers, testing::UnorderedElementsAreArray(role_names));
}

TEST(TiledTypes, TheObjectTypesForTiled18AgreeWithTheLoader) {
    expect_types_match_loader(nlohmann::json::parse(std::ifstream(example("tiled-object-types.json"))),
                              "properties");
}

}  // namespace
}  // namespace rubble
