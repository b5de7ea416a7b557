#include "common/world/noise.h"
#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

TestLevel open_field(std::vector<Material> materials = {{.name = "gold", .hardness = 4, .density = 3},
                                                        {.name = "soil"}}) {
    TestLevel field(640, 400);
    field.settings.terrain.collapse = true;
    field.level.materials = std::move(materials);
    return field;
}

constexpr const char* generating_a_hill = R"(
    local function box(x, y, w, h) return {x, y, x + w, y, x + w, y + h, x, y + h} end
    function rubble.on_generate()
        rubble.fill_polygon(box(0, 200, 640, 200), {material = "soil"})
        rubble.fill_polygon(box(300, 200, 100, 100), {material = "gold", color = "#ffcc00"})
    end )";

TEST(RulesGeneration, ItComesBeforeEachStartWithANewSeedAndManyMoreSteps) {
    RuledMatch match(R"(local last
        function rubble.on_generate(seed) for _ = 1, 3000000 do end print(seed ~= last, rubble.steps_left() > 190000000) last = seed end
        function rubble.on_start() print("start", rubble.steps_left() <= 1000000) end)");
    EXPECT_THAT(match.play(), ElementsAre("true true", "start true"));
    EXPECT_THAT(match.play({Restart{}}), ElementsAre("true true", "start true"));
}

TEST(RulesGeneration, NothingFallsNoCarveIsAnEventAndWhoeverIsBuriedGetsOut) {
    RuledMatch match(R"(function rubble.on_generate(seed)
            rubble.fill_noise{y = 100}
            rubble.carve_noise{scale = 60, seed = seed, from = -0.15, to = 0.15}
            rubble.carve(320, 300, 30)
        end
        function rubble.on_carve() print("carved") end)",
                     open_field());
    EXPECT_THAT(match.play({Join{"ann", Pixel{100, 250}}}), IsEmpty());
    EXPECT_THAT(match.events(EventType::carved), IsEmpty());
    World copy(match.simulation.setup().level, match.simulation.setup().settings.terrain.speck_size);
    for (const Edit& edit : match.simulation.edits()) copy.apply(edit);
    EXPECT_EQ(match.simulation.edits().size(), 3U);
    EXPECT_EQ(copy.terrain_checksum(), match.simulation.world().terrain_checksum());
    EXPECT_THAT(copy.terrain_pixels(),
                testing::AllOf(testing::Gt(640 * 300 / 2), testing::Lt(640 * 300 * 9 / 10)));
    match.play({}, 30);
    EXPECT_THAT(match.view().pieces, IsEmpty());
    EXPECT_EQ(match.view().characters[0].deaths, 0);
}

TEST(RulesGeneration, WhatItCarvesOutOfTheLevelIsMarkedAndALaterCarveIsNot) {
    RuledMatch match("function rubble.on_generate() rubble.carve(100, 350, 20) end");
    match.play({Carve{{200, 350}, 20}});
    EXPECT_EQ(match.simulation.world().paint().at({100, 350}), coat::hollow);
    EXPECT_EQ(match.simulation.world().paint().at({200, 350}), std::nullopt);
}

TEST(RulesGeneration, AFilledMaterialResistsCarvesIsCountedAndDoesNotComeBack) {
    RuledMatch match(std::string(generating_a_hill) + R"(
        function rubble.on_carve(carve) print(carve.pixels.gold, carve.pixels.soil) end
        function rubble.on_signal()
            print(rubble.material_at(100, 250), rubble.material_at(350, 250))
            rubble.carve(100, 250, 8) rubble.carve(350, 250, 8) rubble.fill(350, 250, 8)
            print(rubble.material_at(350, 250), rubble.material_at(355, 250))
        end)",
                     open_field());
    EXPECT_THAT(match.play({Signal{"dig"}}), ElementsAre("soil gold", " gold", "nil 197", "13 nil"));
}

TEST(RulesGeneration, APieceKeepsItsMaterialsAndSoDoesASaveUnderEditedOnes) {
    const std::string rules = std::string(generating_a_hill) + R"(
        function rubble.on_signal()
            rubble.carve_polygon{290, 190, 300, 190, 300, 300, 400, 300, 400, 190, 410, 190, 410, 310, 290, 310}
        end
        function rubble.on_load() print(rubble.material_at(100, 250), rubble.material_at(350, 260)) end)";
    RuledMatch match(rules, open_field());
    match.play();
    match.play({Signal{"cut"}}, 40);
    EXPECT_DOUBLE_EQ(match.simulation.world().pieces().at(0)->mass_px, 3 * 100 * 100);
    RuledMatch edited(rules, open_field({{.name = "clay"}, {.name = "gold"}, {.name = "soil"}}));
    edited.simulation =
        Simulation(edited.simulation.setup(), match.simulation.checkpoint().encode(), Restore::world);
    EXPECT_THAT(edited.play(), ElementsAre("soil gold"));
}

TEST(RulesGeneration, NoiseIsSmoothFillsItsRangeAndNeighbouringAreasJoinUp) {
    std::pair<double, double> range{0, 0};
    for (int i = 0; i < 20'000; ++i) {
        const double value = gradient_noise(i * 0.01, i * 0.003, 7);
        ASSERT_NEAR(value, gradient_noise((i + 1) * 0.01, i * 0.003, 7), 0.04);
        range = {std::min(range.first, value), std::max(range.second, value)};
    }
    EXPECT_LT(range.first, -0.7);
    EXPECT_GT(range.second, 0.7);
    EXPECT_NE(gradient_noise(0.5, 0.3, 7), gradient_noise(0.5, 0.3, 8));
    const NoiseBand band{.area = {-50, -50, 300, 200}, .scale_px = 40, .from = 0};
    EXPECT_TRUE(pixels_of(band, {-13, 5, 101, 77}) == pixels_of(band, band.area).cropped({-13, 5, 101, 77}));
}

TEST(RulesGeneration, TilesAreSetInRows) {
    EXPECT_THAT(AfterRunning(R"(local t = rubble.tile(1, 1)
        print(rubble.set_tiles(1, 1, 2, {0, t, t, t}), rubble.tile(1, 1), rubble.tile(2, 2) == t))")
                    .lines,
                ElementsAre("3 nil true"));
}

TEST(RulesGeneration, WrongArgumentsSayWhatWasExpected) {
    expect_errors({{"fill_noise({material = 'mud'})", R"(material must be "gold" or "soil", not "mud")"},
                   {"carve_noise({scale = 2})", "scale must be a number from 8 to 100000, not 2"}},
                  open_field());
}

}  // namespace
}  // namespace rubble
