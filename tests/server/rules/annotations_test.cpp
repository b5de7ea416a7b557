#include <fstream>
#include <set>

#include "server/sim/rules/hooks.h"
#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

using Names = std::set<std::string>;

/// The word after `prefix` on each line that begins with it. A section runs from its line to an empty one.
Names names_after(const char* file, const std::string& prefix, const std::string& section = {}) {
    std::ifstream lines(std::string(RUBBLE_SOURCE_DIR "/") + file);
    Names names;
    bool inside = section.empty();
    for (std::string line; std::getline(lines, line);) {
        if (!section.empty())
            inside = line == section || line.starts_with(section + " :") || (inside && !line.empty());
        if (!inside || !line.starts_with(prefix)) continue;
        names.insert(line.substr(prefix.size(), line.find_first_of("({ `", prefix.size()) - prefix.size()));
    }
    return names;
}

Names real_api_names() {
    const std::vector<std::string> functions =
        RuledMatch("for name in pairs(rubble) do print(name) end").play();
    Names names(functions.begin(), functions.end());
    for (const std::string_view hook : hook_names) names.emplace(hook);
    return names;
}

TEST(RulesAnnotations, NameExactlyTheFunctionsAndHooksThatExist) {
    Names names = names_after("examples/rubble.lua", "function rubble.");
    names.merge(names_after("examples/rubble.lua", "rubble."));
    EXPECT_EQ(names, real_api_names());
}

TEST(RulesManual, NamesExactlyTheFunctionsAndHooksThatExist) {
    EXPECT_EQ(names_after("docs/rules.md", "| `rubble."), real_api_names());
}

TEST(RulesAnnotations, NameExactlyTheFieldsOfEachTable) {
    TestLevel yard = rules_yard().terrain({420, 200, 20, 100}).terrain({78, 224, 4, 76}).tiles({2, 6, 1, 1});
    yard.settings.terrain.collapse = true;
    yard.level.objects = {{.points = {{1, 2}}, .prop = 0}};
    RuledMatch match(R"(
        local function describe(class, record) for field in pairs(record) do print(class .. " " .. field) end end
        function rubble.on_input(_, input) describe("Input", input) end
        function rubble.on_hit(hit) describe("Harm", hit) end
        function rubble.before_hit(hit) describe("Harm", hit) end
        function rubble.on_enter(visit) describe("Visit", visit) end
        function rubble.on_explosion(explosion) describe("Explosion", explosion) end
        function rubble.on_carve(carve) describe("Carve", carve) end
        function rubble.on_tile_broken(_, _, _, broken) describe("BrokenTile", broken) end
        function rubble.on_collapse(collapse)
            describe("Collapse", collapse)
            describe("Piece", rubble.pieces()[1])
            if collapse.x < 400 then rubble.explode("bazooka", 80, 208, "ann") end
        end
        function rubble.on_tick(tick)
            if tick == 1 then rubble.carve(430, 270, 15) rubble.explode("drill", 80, 270, "ann") end
            if tick == 1 then rubble.add_zone{x = 195, y = 280, width = 20, height = 20} end
            if tick == 4 then rubble.add_bot("hal") end
            if tick < 5 then return rubble.spawn("crate", 240, 295, 10, 10) end
            local flag = rubble.spawn("flag", 0, 0)
            for _, holder in ipairs{"ann", 1} do rubble.attach(flag, holder) describe("Prop", rubble.prop(flag)) end
            rubble.rope("ann", 200, 0) describe("Player", rubble.player("ann"))
            describe("Character", rubble.character("ann")) describe("Player", rubble.player("hal"))
            local rider = rubble.spawn_character() rubble.mount(rider, 1) describe("Character", rubble.character(rider))
            rubble.join("rope", 2, nil, 0, 0) describe("Joint", rubble.joints()[1])
            describe("Object", rubble.objects()[1])
            rubble.hurt("ann", 1, "bob") rubble.hurt(3, 1) rubble.shoot("bullet", 0, 0, 1, 1, "ann")
            for class, record in pairs{Player = rubble.player("bob"), Prop = rubble.prop(3), Level = rubble.level(),
                Seesaw = rubble.seesaws()[1], Projectile = rubble.projectiles()[1], Zone = rubble.zones()[2],
                Round = rubble.round()} do describe(class, record) end
            for _, x in ipairs{40, 310, 350, 430, 510} do describe("RayHit", rubble.cast_ray(x, 0, x, 390)) end
            rubble.explode("bazooka", 205, 290)
        end)",
                     yard);
    std::map<std::string, Names> fields;
    for (const std::string& line : match.play(
             {Join{"ann", Pixel{205, 290}}, Join{"bob", Pixel{350, 140}}, SetInput{"ann", {.aim = 1}}}, 5)) {
        fields[line.substr(0, line.find(' '))].insert(line.substr(line.find(' ') + 1));
    }
    TestLevel ledge = TestLevel(550, 400).terrain({0, 100, 400, 16}).terrain({392, 116, 8, 284});
    ledge.settings.terrain.collapse = ledge.settings.terrain.stress = true;
    RuledMatch strained(R"(
        function rubble.on_tick(tick) if tick == 1 then rubble.carve(396, 380, 9, "ann") end end
        function rubble.on_strain(strain) for field in pairs(strain) do print(field) end end)",
                        ledge);
    for (const std::string& field : strained.play({Join{"ann", Pixel{10, 80}}}, 10))
        fields["Strain"].insert(field);
    // A player inherits the fields of a character.
    for (const std::string& field : fields["Character"]) {
        if (field != "name") fields["Player"].erase(field);
    }
    const Names classes = names_after("examples/rubble.lua", "---@class rubble.");
    EXPECT_EQ(classes.size(), fields.size());
    for (const std::string& name : classes)
        EXPECT_EQ(names_after("examples/rubble.lua", "---@field ", "---@class rubble." + name), fields[name])
            << name;
}

}  // namespace
}  // namespace rubble
