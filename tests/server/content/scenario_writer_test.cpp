#include "server/content/scenario_writer.h"

#include "common/core/random.h"
#include "common/world/arguments.h"
#include "common/world/setting_fields.h"
#include "tests/server/content/fixtures.h"

namespace rubble {
namespace {

Scenario read_back(ScenarioDraft draft) {
    draft.level_file = "tiles.png";
    return Folder().with("a \"b\".lua", "").with("s.toml", scenario_text(draft)).load("s.toml");
}

Command random_command(Random& random) {
    const std::string player = std::array{"a", "A", "\"q\\\n\x7F", " é "}[random.integer(0, 3)];
    const auto number = [&] { return random.integer(-100'000, 100'000); };
    const auto real = [&] {
        return static_cast<float>(random.real(-1e5, 1e5) * random.unit() * random.unit());
    };
    switch (random.integer(0, 15)) {
        case 0: return Join{player, {}, random.integer(0, 8)};
        case 1: return Join{player, Pixel{number(), number()}};
        case 2: return Leave{player};
        case 3: return Carve{{number(), number()}, random.integer(0, 2'000)};
        case 4: return Fill{{number(), number()}, random.integer(0, 2'000)};
        case 5: return Shatter{{number(), number(), random.integer(1, 3), random.integer(1, 3)}};
        case 6:
            return Shoot{{real(), real()}, {real(), real()}, static_cast<WeaponIndex>(random.integer(0, 6))};
        case 7: return Restart{};
        case 8:
            return PlayerCommand{player, "Say",
                                 canonical_arguments(R"({"text": "it's \"\u007f\\\n é", "": null})")};
        case 9:
            return Signal{"a.b", random.chance(0.5)
                                     ? "{}"
                                     : canonical_arguments(R"({"n": [18446744073709551615, 0.1]})")};
        default:
            return SetInput{player,
                            {static_cast<std::int8_t>(random.integer(-1, 1)),
                             random.chance(0.5),
                             random.chance(0.5),
                             random.chance(0.5),
                             static_cast<Aim>(random.next()),
                             static_cast<WeaponIndex>(random.integer(0, 9)),
                             {random.integer(0, 1), number()},
                             static_cast<std::int8_t>(random.integer(-1, 1))}};
    }
}

TEST(ScenarioWriter, EveryCommandReadsBackExactly) {
    Random random(1);
    std::vector<TimedCommand> commands;
    for (Tick i = 0; i < 5'000; ++i) commands.push_back({i / 3, random_command(random)});
    EXPECT_TRUE(read_back({.ticks = 2'000, .commands = commands}).commands == commands);
}

TEST(ScenarioWriter, EveryAimReadsBackExactlyInAMatchOf130000Commands) {
    std::vector<TimedCommand> commands;
    for (Tick i = 0; i < 130'000; ++i) commands.push_back({i, SetInput{"a", {.aim = static_cast<Aim>(i)}}});
    EXPECT_TRUE(read_back({.ticks = 130'000, .commands = commands}).commands == commands);
}

TEST(ScenarioWriter, EverySeedReadsBackExactly) {
    for (const std::uint64_t seed :
         {std::uint64_t{0}, (std::uint64_t{1} << 53) + 1, std::uint64_t{1} << 63, UINT64_MAX}) {
        EXPECT_EQ(read_back({.seed = seed}).setup.seed, seed);
    }
}

TEST(ScenarioWriter, EverySettingAndWeaponReadsBackExactly) {
    ScenarioDraft draft{.rules_file = "a \"b\".lua"};
    const auto changed = [](const auto& field) {
        return field.default_value == field.max ? field.min : field.max;
    };
    for (const auto& field : setting_fields()) field.set(draft.settings, changed(field));
    draft.settings.physics.gravity = 1.0 / 3;
    draft.settings.weapons[1].speed = 1e-7;
    draft.settings.weapons.emplace_back("Zap 2.0");
    for (const auto& field : weapon_fields()) field.set(draft.settings.weapons.back(), changed(field));
    draft.settings.weapons.back().fragment = "axe";
    draft.settings.weapons.emplace_back("axe");
    const Scenario scenario = read_back(draft);
    EXPECT_TRUE(scenario.setup.settings == draft.settings);
    EXPECT_EQ(scenario.setup.rules.value().name, draft.rules_file);
}

TEST(ScenarioWriter, LeavesDefaultsOut) {
    EXPECT_EQ(scenario_text({.level_file = "a.png", .seed = 2, .ticks = 3}),
              "level = \"a.png\"\nseed = 2\nticks = 3\n");
}

}  // namespace
}  // namespace rubble
