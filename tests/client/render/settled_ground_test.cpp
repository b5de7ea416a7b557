#include <gtest/gtest.h>

#include "common/core/png.h"
#include "common/protocol/server_messages.h"
#include "server/content/scenario.h"
#include "tests/client/render/studio.h"

namespace rubble {
namespace {

/// 32 px square, in which no two pixels are alike.
Bytes gradient_picture() {
    Image art(32, 32, white);
    for (int i = 0; i < 32 * 32; ++i)
        art.at(i % 32, i / 32) = {static_cast<std::uint8_t>(8 * (i % 32)),
                                  static_cast<std::uint8_t>(8 * (i / 32)), 0, 255};
    return encode_png(art);
}

/// A slab with some of every kind of picture stands on a post, over a step.
MatchSetup motley_slab() {
    const std::string toml = R"(
        level = "map.tmx"
        rules = "rules.lua"
        settings.terrain = {collapse = true, settle = 0.3}
        settings.debris = {settle = true, lifetime = 0.5, impulse = 30}
        materials.turf = {texture = "art.png", edge = "#00FF00", edge_size = 6}
        object = [{class = "solid", y = 224, width = 320, height = 32},
                  {class = "solid", x = 70, y = 208, width = 20, height = 16},
                  {class = "terrain", color = "#0000FF", x = 96, y = 160, width = 40, height = 32},
                  {class = "terrain", color = "#0000FF", x = 110, y = 192, width = 4, height = 32}])";
    const std::string map =
        R"(<map width="10" height="8" tilewidth="32" tileheight="32" orientation="orthogonal">
        <tileset firstgid="1" name="art" tilewidth="32" tileheight="32" tilecount="1" columns="1">
        <image source="art.png" width="32" height="32"/></tileset>
        <layer name="breakable" width="10" height="8"><data encoding="csv">
        0,0,0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0,0,0,
        0,0,0,0,0,0,0,0,0,0, 0,0,1,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0,1,0, 0,0,0,0,0,0,0,0,0,0
        </data></layer></map>)";
    const std::string rules = R"(function rubble.on_start()
        local function box(x, w) return {x, 160, x + w, 160, x + w, 192, x, 192} end
        rubble.fill_polygon(box(136, 30), {material = "turf"})
        rubble.fill_polygon(box(166, 20), {color = "#FF00FF"})
        rubble.fill_polygon(box(186, 20))
    end)";
    const auto bytes = [](const std::string& text) { return Bytes(text.begin(), text.end()); };
    const MemoryFiles files{{"scene.toml", bytes(toml)},
                            {"map.tmx", bytes(map)},
                            {"rules.lua", bytes(rules)},
                            {"art.png", gradient_picture()}};
    return load_scenario("scene.toml", files, {}).setup;
}

const Command cut_the_post = Carve{{112, 206}, 19};

/// The frames just before and after the next edit of a kind.
std::pair<Image, Image> frames_around(Studio& studio, EditKind kind) {
    const auto has_come = [&] {
        return std::ranges::count(studio.simulation.edits(), kind, &Edit::kind) > 0;
    };
    Simulation ahead(studio.simulation.setup(), studio.simulation.checkpoint().encode(), Restore::exact);
    for (ahead.step(); std::ranges::count(ahead.edits(), kind, &Edit::kind) == 0 && ahead.tick() < 900;
         ahead.step())
        studio.step();
    Image before = studio.framed({}, {}, {320, 256});
    studio.step();
    EXPECT_TRUE(has_come());
    return {std::move(before), studio.framed({}, {}, {320, 256})};
}

TEST(SettledGround, LooksAsThePieceDidEachTimeAndTheSameToALateJoiner) {
    Studio studio(motley_slab());
    studio.step().step({cut_the_post}, 2);
    ASSERT_EQ(studio.world.pieces().size(), 1U);
    const auto pixels = static_cast<int>(studio.world.pieces()[0]->pixels);
    const auto [lying, settled] = frames_around(studio, EditKind::settle_piece);
    EXPECT_LT(count_differences(lying, settled, 40), pixels / 20);

    studio.step({Carve{{72, 200}, 26}, Carve{{195, 220}, 30}}, 2);
    ASSERT_FALSE(studio.world.pieces().empty());
    const auto [lying_again, settled_again] = frames_around(studio, EditKind::settle_piece);
    EXPECT_LT(count_differences(lying_again, settled_again, 40), pixels / 15);

    Studio joiner(motley_slab());
    apply_ground(whole_ground(studio.world), joiner.world);
    const Scene seen{joiner.simulation.setup().settings, joiner.world, studio.simulation.view(),
                     studio.scene().time};
    EXPECT_EQ(count_differences(image_of(joiner.renderer.draw_bare(seen)), studio.bare()), 0);
}

TEST(SettledGround, HasTheColoursOfItsBlocksWhichDoNotFadeMeanwhile) {
    Studio studio(motley_slab());
    studio.step().step({Shatter{{8, 6, 1, 1}}});
    const auto [heap, settled] = frames_around(studio, EditKind::deposit);
    EXPECT_LT(count_differences(heap, settled, 40), 32 * 32 / 4);
    const Image ground = studio.step({}, 100).bare();
    ASSERT_TRUE(studio.simulation.view().bursts.empty());
    const Mask added = studio.world.terrain().cropped({210, 150, 110, 74});
    EXPECT_GT(added.count(), 900);
    added.for_each_run([&](Rect run) {
        for (int x = run.x; x < run.right(); ++x)
            EXPECT_TRUE(ground.at(x, run.y).blue == 0 && ground.at(x, run.y).alpha == 255);
    });
}

}  // namespace
}  // namespace rubble
