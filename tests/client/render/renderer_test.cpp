#include <gtest/gtest.h>

#include "common/core/png.h"
#include "tests/client/render/studio.h"

namespace rubble {
namespace {

constexpr Color pure_green = rgb(0x00FF00);

MatchSetup setup_from(const std::string& toml, MemoryFiles files = {}) {
    files["scene.toml"] = Bytes(toml.begin(), toml.end());
    return load_scenario("scene.toml", files, {}).setup;
}

MatchSetup green_field(const std::string& more = "") {
    return setup_from(
        "[world]\nwidth = 550\nheight = 400\n"
        "[[object]]\nclass = 'terrain'\ncolor = '#00FF00'\nx = 0\ny = 200\nwidth = 550\nheight = 200\n" +
        more);
}

/// One 32 px tile at (64, 64) whose every pixel has a colour of its own.
MatchSetup painted_tile(std::uint32_t flip_bits, const std::string& settings = "") {
    Image art(32, 32);
    for (int i = 0; i < 32 * 32; ++i) art.pixels[i] = rgb(i % 32 * 8 << 16 | i / 32 * 8 << 8);
    const std::string map =
        R"(<map orientation="orthogonal" width="3" height="3" tilewidth="32" tileheight="32">
           <tileset firstgid="1" tilewidth="32" tileheight="32"><image source="art.png"/></tileset>
           <layer name="breakable" width="3" height="3"><data encoding="csv">0,0,0,0,0,0,0,0,)" +
        std::to_string(flip_bits << 29 | 1) + "</data></layer></map>";
    return setup_from("level = 'map.tmx'\n[settings.debris]\n" + settings,
                      {{"map.tmx", Bytes(map.begin(), map.end())}, {"art.png", encode_png(art)}});
}

TEST(BarePicture, ShowsExactlyTheTerrainThatRemains) {
    const Image picture = Studio(green_field()).step({Carve{{250, 200}, 30}}).bare();
    EXPECT_EQ(std::ranges::count(picture.pixels, pure_green), 108'559);
    EXPECT_EQ(std::ranges::count(picture.pixels, Color{}), 550 * 400 - 108'559);
}

TEST(BarePicture, TheFirstPlayerIsBlue) {
    const Color body = Studio(green_field()).step({Join{"a", Pixel{250, 0}}}, 90).bare().at(248, 191);
    EXPECT_GT(body.blue, 200);
    EXPECT_LT(std::max(body.red, body.green), 110);
}

TEST(BarePicture, AddedTerrainIsDrawnWhereTheLevelHasNoPicture) {
    Studio studio(green_field());
    const Image picture = studio.step({Fill{{100, 100}, 20}}).bare();
    EXPECT_EQ(550 * 400 - std::ranges::count(picture.pixels, Color{}), studio.world.terrain_pixels());
}

TEST(Debris, StartsAsAPerfectCopyOfItsTileHoweverThatIsFlipped) {
    for (std::uint32_t flips = 0; flips < 8; ++flips) {
        Studio studio(painted_tile(flips));
        const Image whole = studio.bare();
        studio.step({Shatter{{2, 2, 1, 1}}});
        ASSERT_EQ(studio.world.breakable_tiles(), 0);
        EXPECT_EQ(count_differences(studio.bare(), whole), 0) << flips;
    }
}

TEST(Debris, FadesOverItsLastHalfSecond) {
    Studio studio(painted_tile(0, "impulse = 0\ngravity_scale = 0"));
    EXPECT_EQ(studio.step({Shatter{{2, 2, 1, 1}}}, 331).bare().at(66, 66).alpha, 255);
    EXPECT_NEAR(studio.step({}, 15).bare().at(66, 66).alpha, 128, 1);
    EXPECT_EQ(studio.step({}, 15).bare().at(66, 66).alpha, 0);
}

TEST(Debris, InDebugEachBlockHasAColourOfItsOwnAtNineTenthsAlpha) {
    const Image picture = Studio(painted_tile(0, "debug = true")).step({Shatter{{2, 2, 1, 1}}}).bare();
    EXPECT_NEAR(picture.at(66, 66).alpha, 0.9 * 255, 1);
    EXPECT_EQ(picture.at(66, 66), picture.at(67, 67));
    EXPECT_NE(picture.at(66, 66), picture.at(71, 66));
}

TEST(Renderer, APictureThatFollowedEveryEditEqualsOneDrawnAfresh) {
    const MatchSetup setup =
        green_field("[[object]]\nclass = 'breakable'\nx = 96\ny = 96\nwidth = 64\nheight = 64\n");
    Studio watching(setup);
    Studio late(setup);
    // The first ends just short of a patch's border, so that only its scorching crosses it.
    for (const Command& command : std::vector<Command>{Carve{{97, 260}, 30}, Fill{{256, 128}, 25},
                                                       Shatter{{3, 3, 2, 1}}, Carve{{256, 140}, 9}}) {
        watching.framed();
        watching.step({command});
        late.step({command});
    }
    EXPECT_EQ(count_differences(watching.framed(), late.framed()), 0);
}

TEST(Renderer, ACraterShowsWithAScorchedRim) {
    Studio studio(green_field());
    const Image before = studio.framed();
    const Image after = studio.step({Carve{{250, 200}, 30}}, 60).framed();
    EXPECT_GT(before.at(250, 210).green - before.at(250, 210).blue, 150);
    EXPECT_LT(after.at(250, 210).green - after.at(250, 210).blue, 50);
    EXPECT_LT(after.at(250, 231).green, before.at(250, 231).green * 2 / 3);
    EXPECT_EQ(after.at(250, 240), before.at(250, 240));
}

TEST(Renderer, CollidersShow) {
    Studio studio(green_field());
    const Image plain = studio.step({Join{"a"}}).framed();
    EXPECT_GT(count_differences(studio.framed({}, true), plain), 500);
}

TEST(Renderer, ALevelsOwnSkyGoesOnUpwardsWithNoSeam) {
    constexpr Color dusk = rgb(0x603070);
    const std::string map =
        R"(<map orientation="orthogonal" width="4" height="3" tilewidth="32" tileheight="32">
        <imagelayer name="sky" repeatx="1"><image source="sky.png"/></imagelayer></map>)";
    Studio studio(setup_from("level = 'map.tmx'", {{"map.tmx", Bytes(map.begin(), map.end())},
                                                   {"sky.png", encode_png(Image(32, 96, dusk))}}));
    const Image picture = studio.framed({{0, -200}}, false, {100, 280});
    EXPECT_EQ(std::ranges::count(picture.pixels, dusk), 100 * 280);
}

TEST(Renderer, EveryPixelIsOpaqueAtAnySizeZoomAndPlace) {
    Studio studio(builtin_scenario().setup);
    studio.step({Join{"a"}, Shoot{{300, 300}, {0, 900}, 1}}, 25);
    for (const Pixel size : {Pixel{1, 1}, {64, 301}, {333, 64}}) {
        for (const Camera camera :
             {Camera{{-90'000, 90'000}, least_zoom}, {{290.3F, 500.7F}, greatest_zoom}, {{7, 400}, 1.37F}}) {
            const Image picture = studio.framed(camera, true, size);
            EXPECT_EQ(std::ranges::count(picture.pixels, 255, &Color::alpha), size.x * size.y);
        }
    }
}

TEST(Camera, FollowsItsFocusButStopsAtTheLevelsSidesAndBottom) {
    const Rect bounds{0, 0, 4000, 2000};
    const Vec2 screen{1280, 720};
    EXPECT_EQ(camera_on({2000, 1000}, 2, bounds, screen).to_screen({2000, 1000}), (Vec2{640, 360}));
    EXPECT_EQ(camera_on({5, 1990}, 2, bounds, screen).to_world({0, 720}), (Vec2{0, 2000}));
    EXPECT_GT(camera_on({2000, -500}, 2, bounds, screen).to_screen({2000, -500}).y, 0);
}

}  // namespace
}  // namespace rubble
