#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "server/content/scenario.h"
#include "tests/levels/tiled_tools.h"

namespace rubble {
namespace {

using OutsideMaps = WithOutsideFiles;
using OutsideScenarios = WithOutsideFiles;

nlohmann::json final_state(const std::string& scenario) {
    return nlohmann::json::parse(
        output_of({replay_program, "run", outside_files + "scenarios/" + scenario, "--json"}));
}

/// Tiled rewrites a property that names a file when it exports a map to another folder.
Level level_without_folders(const std::filesystem::path& map) {
    Level level = *load_scenario(map).setup.level;
    for (LevelObject& object : level.objects) {
        for (Property& property : object.properties) {
            if (auto* text = std::get_if<std::string>(&property.value)) text->erase(0, text->rfind('/') + 1);
        }
    }
    return level;
}

TEST_F(OutsideMaps, GiveTheirKnownCountsAndTheSameLevelWhenExportedAsJson) {
    struct Known {
        std::string file;
        std::map<std::string, int> cells;
        int objects;
    };
    const Known maps[] = {{"desert/desert.tmx", {{"Ground", 1'600}}, 0},
                          {"outside/orthogonal-outside.tmx", {{"Ground", 1'395}, {"Fringe", 190}}, 29},
                          {"sewers/sewers.tmx", {{"Bottom", 2'500}, {"Top", 30}}, 0},
                          {"forest/forest.tmx", {{"platforms", 22}}, 13},
                          {"sticker-knight/sandbox.tmx", {}, 114}};
    const TemporaryFolder folder;
    for (const Known& known : maps) {
        SCOPED_TRACE(known.file);
        const std::filesystem::path tmx = outside_files + "tiled/" + known.file;
        const std::string json = folder / (tmx.stem().string() + ".json");
        output_of({"tiled", "--export-map", "json", tmx, json});
        const nlohmann::json info = nlohmann::json::parse(output_of({replay_program, "info", tmx, "--json"}));
        std::map<std::string, int> cells;
        for (const nlohmann::json& layer : info["layers"]) {
            if (layer.value("cells", 0) != 0) cells[layer["name"]] = layer["cells"];
        }
        EXPECT_EQ(cells, known.cells);
        EXPECT_EQ(info["objects"], known.objects);
        EXPECT_TRUE(level_without_folders(json) == level_without_folders(tmx));
    }
}

TEST_F(OutsideMaps, AHexagonalOneIsRefusedByName) {
    const Finished info =
        run_program({replay_program, "info", outside_files + "tiled/refused/hexagonal-mini.tmx"});
    EXPECT_EQ(info.status, 2);
    EXPECT_THAT(info.log, testing::HasSubstr("this map is hexagonal"));
}

TEST_F(OutsideScenarios, ACharacterRestsInTheCrater) {
    const nlohmann::json state = final_state("crater.toml");
    EXPECT_EQ(state["terrain"]["solid_pixels"], 108'559);
    EXPECT_EQ(state["characters"][0]["x"], 250);
    EXPECT_EQ(state["characters"][0]["y"], 220);
}

TEST_F(OutsideScenarios, AShotDownAShaftInTheDesertBreaksOneMoreTile) {
    const nlohmann::json state = final_state("desert-shot.toml");
    EXPECT_EQ(state["tiles"]["breakable"], 1'591);
    EXPECT_EQ(state["debris"].size(), 324U);
    nlohmann::json last_break;
    for (const nlohmann::json& event : state["events"]) {
        if (event["type"] == "tile_broken") last_break = event;
    }
    EXPECT_EQ(last_break["column"], 10);
    EXPECT_EQ(last_break["row"], 8);
}

TEST_F(OutsideScenarios, ACharacterRidesTheSeesawsRightArmDown) {
    const nlohmann::json state = final_state("seesaw.toml");
    EXPECT_GT(state["seesaws"][0]["angle"], 10);
    EXPECT_EQ(state["characters"][0]["grounded"], true);
    EXPECT_THAT(state["characters"][0]["y"].get<int>(), testing::AllOf(testing::Gt(300), testing::Lt(360)));
}

TEST_F(OutsideScenarios, NoBlockOfTheStormLeavesTheArena) {
    const nlohmann::json debris = final_state("storm.toml")["debris"];
    EXPECT_EQ(debris.size(), 1'008U);
    for (const nlohmann::json& block : debris) {
        EXPECT_TRUE(block["x"] > 32 && block["x"] < 1'248 && block["y"] > 32 && block["y"] < 640) << block;
    }
}

}  // namespace
}  // namespace rubble
