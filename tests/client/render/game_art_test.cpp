#include <gtest/gtest.h>

#include "client/present/presenter.h"
#include "client/render/shapes.h"
#include "client/scene/characters.h"
#include "common/core/png.h"
#include "tests/client/render/studio.h"

namespace rubble {
namespace {

constexpr Color art_red = rgb(0xFF0000);
constexpr Color art_blue = rgb(0x0000FF);

/// Two frames of 32 px: one red, and one blue with a white left edge.
Bytes two_frames() {
    Image art(64, 32, art_red);
    for (int i = 0; i < 32 * 32; ++i) art.at(32 + i % 32, i / 32) = i % 32 < 4 ? white : art_blue;
    return encode_png(art);
}

/// A world and a view that the test poses by hand.
struct Still {
    static MatchSetup load(const std::string& toml, const std::string& map) {
        const MemoryFiles files{{"scene.toml", Bytes(toml.begin(), toml.end())},
                                {"map.tmx", Bytes(map.begin(), map.end())},
                                {"art.png", two_frames()}};
        return load_scenario("scene.toml", files, {}).setup;
    }

    explicit Still(const std::string& toml, const std::string& map = "")
        : setup(load((map.empty() ? "world = {width = 320, height = 256}\n" : "level = 'map.tmx'\n") + toml,
                     map)) {}

    Scene scene() const { return {setup.settings, world, view, time}; }
    void edit(const Edit& change) { renderer.observe(scene(), std::array{world.apply(change)}, {}); }
    Image bare() { return image_of(renderer.draw_bare(scene())); }
    Image framed() {
        Surface screen(320, 256);
        renderer.draw(screen, scene(), {});
        return image_of(screen);
    }

    /// The presenter's shapes alone, as the first player is shown them.
    Image display(Pixel size) const {
        Font font;
        Presenter presenter(
            {}, [&](std::string_view text, float text_size) { return font.width(text, text_size); });
        presenter.set_viewport({.size = to_vec(size)});
        presenter.begin_level(*setup.level);
        presenter.present({setup.settings, world, view, time, Slot{0}});
        Surface screen(size.x, size.y);
        ShapePainter().draw(screen, presenter.display().shapes, world, font);
        return image_of(screen);
    }

    /// Lifts the region at a pixel as piece 1, and leaves it where it was.
    PieceView& lift(Pixel seed) {
        edit({.kind = EditKind::lift, .at = seed, .numbers = {1}});
        return view.pieces.emplace_back(PieceView{1, Pose::of(to_vec(world.piece(1)->origin), 0)});
    }

    std::uint16_t breakable_layer() const {
        const std::vector<Layer>& layers = setup.level->layers;
        return static_cast<std::uint16_t>(std::ranges::find(layers, Role::breakable, &Layer::role) -
                                          layers.begin());
    }

    MatchSetup setup;
    World world{setup.level, 0};
    View view;
    double time = 0;
    Renderer renderer{*setup.level, setup.settings};
};

int opaque_pixels(const Image& image) {
    return static_cast<int>(std::ranges::count(image.pixels, 255, &Color::alpha));
}

const std::string stone_wall = R"(
materials.stone = {health = 30}
object = [{class = "breakable", material = "stone", x = 32, y = 64, width = 192, height = 64}]
)";

TEST(PiecePicture, IsWhatTheGroundShowedAndMovesTurnsAndWearsWithIt) {
    Still still(stone_wall);
    still.edit(
        {.kind = EditKind::damage_tile, .at = {2, 2}, .layer = still.breakable_layer(), .numbers = {20}});
    still.edit(fill_polygon_edit({{60, 128}, {100, 128}, {80, 160}}, art_red));
    const Image standing = still.bare();
    PieceView& piece = still.lift({40, 70});
    ASSERT_EQ(still.world.blocked().count(), 0);
    EXPECT_EQ(count_differences(still.bare(), standing), 0);

    piece.pose = Pose::of({200, 128}, 90);
    const Image turned = still.bare();
    EXPECT_EQ(opaque_pixels(turned), opaque_pixels(standing));
    EXPECT_EQ(turned.at(40, 70).alpha, 0);

    still.edit({.kind = EditKind::break_tile, .at = {6, 2}, .layer = still.breakable_layer(), .target = 1});
    EXPECT_EQ(opaque_pixels(still.bare()), opaque_pixels(standing) - 32 * 32);
}

TEST(PiecePicture, OneThatTheWorldLacksIsLeftOut) {
    Still still("");
    still.view.pieces.push_back({9});
    EXPECT_EQ(opaque_pixels(still.bare()), 0);
}

TEST(Cracks, GrowWithTheDamageAndStayOnTheirTile) {
    Still still(stone_wall);
    const Image whole = still.framed();
    int before = 0;
    for (const int damage : {10, 20, 29}) {
        still.edit({.kind = EditKind::damage_tile,
                    .at = {2, 2},
                    .layer = still.breakable_layer(),
                    .numbers = {damage}});
        Image cracked = still.framed();
        EXPECT_GT(count_differences(cracked, whole), before + 10);
        before = count_differences(cracked, whole);
        for (int i = 0; i < 32 * 32; ++i)
            cracked.at(64 + i % 32, 64 + i / 32) = whole.at(64 + i % 32, 64 + i / 32);
        EXPECT_EQ(count_differences(cracked, whole), 0);
    }
}

TEST(Crumbs, HaveTheColourOfTheirTerrainOrItsPaint) {
    Still still(
        "object = [{class = 'terrain', color = '#0000FF', x = 0, y = 192, width = 320, height = 64}]");
    still.view.bursts.push_back({.tile_kind = crumb_kind_at(*still.setup.level, {40, 230}),
                                 .blocks = {{100 * block_steps_per_px, 100 * block_steps_per_px, 0, 27}}});
    EXPECT_EQ(still.bare().at(100, 100), art_blue);
    still.edit(fill_polygon_edit({{0, 200}, {90, 200}, {90, 256}, {0, 256}}, art_red));
    EXPECT_GT(still.bare().at(100, 100).red, 200);
    EXPECT_GT(still.bare().at(40, 230).red, 200);
}

TEST(KindSheets, PlayTheAnimationThatAnAttributeNamesStretchedAsTheEntityIs) {
    Still still(R"(
        kinds.torch = {width = 32, height = 32}
        sprites.kinds.torch = {image = "art.png", width = 32, Burning = [1, 0], fps = 6}
        object = [{class = "torch", x = 64, y = 64, width = 64, height = 32}])");
    still.view = Simulation(still.setup).view();
    const Target torch = still.view.props.at(0).id;
    EXPECT_EQ(opaque_pixels(still.bare()), 64 * 32);
    EXPECT_EQ(still.bare().at(100, 80), art_red);
    still.view.attributes.apply({torch, "", "animation", Attribute{std::string("burning")}});
    EXPECT_EQ(still.bare().at(100, 80), art_blue);
    still.time = 11;
    EXPECT_EQ(still.bare().at(100, 80), art_red);
    still.time = 0;
    still.view.attributes.apply({torch, "", "animation", Attribute{std::string("no such")}});
    EXPECT_EQ(still.bare().at(100, 80), art_red);
}

TEST(Npcs, AreDrawnWithTheirOwnNameAndSheetAndOnlyOnceWhileControlPasses) {
    Still still("sprites.characters.ogre = {image = 'art.png', width = 32}");
    const Image empty = still.framed();
    NpcView& npc =
        still.view.npcs.emplace_back(NpcView{{.alive = true, .state = {.centre = {100, 100}}, .id = 7}});
    const Image plain = still.framed();
    EXPECT_GT(count_differences(plain, empty), 100);
    const Image nameless = still.display({320, 256});
    still.view.attributes.apply({npc.id, "", "name", Attribute{std::string("Mo")}});
    EXPECT_GT(count_differences(still.display({320, 256}), nameless), 20);
    still.view.attributes.apply({npc.id, "", "sprite", Attribute{std::string("ogre")}});
    EXPECT_EQ(still.bare().at(90, 90), art_red);

    still.view.characters.push_back({.name = "ann", .alive = true, .state = {.centre = {200, 100}}, .id = 7});
    EXPECT_EQ(still.bare().at(90, 90).alpha, 0);
    EXPECT_EQ(still.bare().at(190, 90), art_red);
}

TEST(Camera, OfAPlayerWithNoCharacterFollowsWhoeverHasOneAndWaitsBetweenTurns) {
    Still still("");
    still.view.characters = {
        {.slot = 0, .name = "ann", .alive = false, .is_bodiless = true},
        {.slot = 1, .name = "bob", .alive = true, .state = {.centre = {200, 150}}, .id = 7}};
    Director director("", 8);
    const auto middle = [&] {
        const Scene scene{still.setup.settings, still.world, still.view, still.time += 600, Slot{0}};
        return rounded(director.aim(scene, {{320, 256}}).to_world({160, 128}));
    };
    EXPECT_EQ(middle(), (Pixel{200, 150}));
    still.view.characters[1] = {.slot = 1, .name = "bob", .alive = false, .is_bodiless = true};
    EXPECT_EQ(middle(), (Pixel{200, 150}));
}

TEST(KindsInFront, HideTheCharactersBehindThem) {
    for (const bool front : {false, true}) {
        Still still(std::string("object = [{class = 'bush', x = 100, y = 100}]\n") +
                    "kinds.bush = {color = '#0000FF', front = " + (front ? "true}" : "false}"));
        still.view = Simulation(still.setup).view();
        still.view.characters.push_back({.alive = true, .state = {.centre = {100, 100}}});
        EXPECT_EQ(still.bare().at(100, 100) == art_blue, front);
    }
}

TEST(AnimatedTiles, PlayInLayersAndAsObjects) {
    Still still("", R"(<map orientation="orthogonal" width="10" height="8" tilewidth="32" tileheight="32">
        <tileset firstgid="1" tilewidth="32" tileheight="32"><image source="art.png"/>
          <tile id="0"><animation><frame tileid="0" duration="100"/><frame tileid="1" duration="200"/></animation></tile>
        </tileset>
        <layer name="art" width="1" height="1" offsety="128"><data encoding="csv">1</data></layer>
        <objectgroup name="more"><object id="1" gid="1" x="160" y="160" width="32" height="32"/></objectgroup></map>)");
    for (const auto& [tick, color] :
         {std::pair{0, art_red}, {5, art_red}, {7, art_blue}, {19, art_red}, {8, art_blue}}) {
        still.time = tick;
        const Image picture = still.framed();
        EXPECT_EQ(picture.at(16, 144), color) << tick;
        EXPECT_EQ(picture.at(176, 144), color) << tick;
    }
}

TEST(Ropes, RunStraightWhenTautAndSagWhenSlack) {
    Still still("");
    const auto at = [](int x, int y) { return Pixel{x * subpixels_per_px, y * subpixels_per_px}; };
    still.view.joints.push_back({1, JointKind::rope, -1, at(50, 100), at(250, 100), 200});
    EXPECT_EQ(still.bare().at(150, 100).alpha, 255);
    still.view.joints[0].length_px = 230;
    const Image slack = still.bare();
    EXPECT_EQ(slack.at(150, 100).alpha, 0);
    EXPECT_GT(slack.at(150, 149).alpha, 0);
}

TEST(Foreground, CoversACharacterWhereDecorationDoesNotAndLeavesTheRest) {
    for (const std::string role : {"foreground", "decoration"}) {
        Still still("", R"(<map width="10" height="8" tilewidth="32" tileheight="32"><imagelayer class=")" +
                            role +
                            R"(" offsetx="144" offsety="144"><image source="art.png"/></imagelayer></map>)");
        still.view.characters = {{.state = {.centre = {160, 160}}}};
        EXPECT_EQ(still.framed().at(160, 160) == art_red, role == "foreground");
        EXPECT_EQ(still.bare().at(160, 160) == art_red, role == "foreground");
        EXPECT_EQ(still.framed().at(146, 174), art_red);
        EXPECT_EQ(still.framed().at(60, 160).alpha, 255);
    }
}

TEST(Zones, WaterAndLaddersShowUnlessTheLevelHasItsOwnArt) {
    const Image empty = Still("").framed();
    for (const std::string property : {"buoyancy = 1", "climb = true"}) {
        const std::string zone =
            "[[object]]\nclass = 'zone'\nx = 100\ny = 100\nwidth = 24\nheight = 80\n" + property;
        const int changed = count_differences(Still(zone).framed(), empty);
        EXPECT_GT(changed, 24 * 80 / 3) << property;
        EXPECT_LT(changed, 26 * 84) << property;
        EXPECT_EQ(count_differences(Still(zone + "\ndraw = false").framed(), empty), 0) << property;
    }
}

TEST(Zones, ACharacterCanClimbAtALadderOnItsTopAndOnARope) {
    const MatchSetup setup =
        Still("[[object]]\nclass = 'zone'\nx = 100\ny = 100\nwidth = 24\nheight = 80\nclimb = true").setup;
    const auto climbs = [&](const MoveState& state) {
        return can_climb({.state = state}, setup.settings, *setup.level, {});
    };
    const int on_top = 100 - setup.settings.character.height / 2;
    EXPECT_TRUE(climbs({.centre = {112, 140}}));
    EXPECT_TRUE(climbs({.centre = {112, on_top}}));
    EXPECT_FALSE(climbs({.centre = {112, on_top - 2}}));
    EXPECT_FALSE(climbs({.centre = {200, 140}}));
    EXPECT_TRUE(climbs({.centre = {200, 140}, .rope = {{200, 40}, 100 * subpixels_per_px}}));
}

TEST(SpriteSheets, FollowThePlayersAttributeAndFaceItsAim) {
    Still still(R"(sprites.characters.default = {image = "art.png", width = 32, idle = [0]}
                   sprites.characters.scout = {image = "art.png", width = 32, idle = [1]}
                   sprites.shots.bullet = {image = "art.png", width = 32, idle = [0]})");
    still.view.characters.push_back({.name = "ann", .state = {.centre = {100, 100}}});
    still.view.projectiles.push_back({.position = {200 * subpixels_per_px, 100 * subpixels_per_px}});
    EXPECT_EQ(still.bare().at(85, 88), art_red);
    EXPECT_EQ(still.bare().at(210, 110), art_red);
    still.view.attributes.apply({std::string("ann"), "ann", "sprite", Attribute{std::string("Scout")}});
    EXPECT_EQ(still.bare().at(85, 88), white);
    still.view.characters[0].aim = aim_of_degrees(180);
    EXPECT_EQ(still.bare().at(85, 88), art_blue);
    EXPECT_EQ(still.bare().at(114, 88), white);
}

TEST(SpriteSheets, ShowAWeaponInTheHandAndInItsSlot) {
    Still still(R"(sprites.weapons.builder = {image = "art.png", width = 32, scale = 0.25})");
    still.view.characters.push_back({.name = "ann", .state = {.centre = {100, 100}}});
    EXPECT_NE(still.bare().at(100, 100), art_red);
    still.view.characters[0].weapon = weapon_named(still.setup.settings.weapons, "builder");
    EXPECT_EQ(still.bare().at(100, 100), art_red);

    EXPECT_EQ(still.display({1280, 720}).at(1241, 680), art_red);
}

TEST(Props, TakePicturesThatComeInMidMatchAndAreBoxesUntilThen) {
    Still still("");
    still.view.props.push_back({.id = 1, .definition = 0, .size = {10, 10}, .pose = Pose::of({100, 100}, 0)});
    EXPECT_EQ(still.bare().at(100, 100).alpha, 255);
    EXPECT_EQ(still.bare().at(110, 110).alpha, 0);
    const auto picture = static_cast<std::uint32_t>(still.world.picture_count());
    const Figure figure{
        .sprite = Sprite{picture, {0, 0, 32, 32}}, .box_corner = {-16, -16}, .box_size = {32, 32}};
    const Assets assets{{{64, 32, two_frames()}}, {{.shape = {.figures = {figure}}}}};
    still.edit({.kind = EditKind::add_assets, .assets = std::make_shared<Assets>(assets)});
    EXPECT_EQ(still.bare().at(110, 110), art_red);
}

TEST(Effects, ABeamRunsFromItsShotAndDustRisesFromACollapse) {
    Still still("");
    still.time = 6;
    const Image quiet = still.framed();
    const std::array<Event, 3> events{{{.type = EventType::fired, .player = "ann", .at = {20, 200}},
                                       {.type = EventType::beam, .player = "ann", .at = {300, 200}},
                                       {.type = EventType::collapsed, .at = {160, 120}, .amount = 900}}};
    still.renderer.observe(still.scene(), {}, events);
    const Image lively = still.framed();
    EXPECT_NE(lively.at(160, 200), quiet.at(160, 200));
    int dusty = 0;
    for (int x = 130; x < 190; ++x) dusty += lively.at(x, 120) != quiet.at(x, 120) ? 1 : 0;
    EXPECT_GT(dusty, 20);
}

TEST(BackWall, ShowsInAHillButNotWhereTheFootOfAPillarWas) {
    const std::string hill = R"(settings.terrain.collapse = true
        object = [{class = "terrain", y = 150, width = 320, height = 106})";
    Still bare_hill(hill + "]");
    Still still(hill + R"(, {class = "terrain", x = 148, y = 50, width = 24, height = 100}])");
    still.edit({EditKind::carve, {160, 140}, 30});
    still.edit({EditKind::carve, {60, 200}, 10});
    EXPECT_EQ(still.framed().at(160, 145), bare_hill.framed().at(160, 145));
    EXPECT_NE(still.framed().at(60, 200), Still("").framed().at(60, 200));
}

TEST(Landings, RaiseDustAlongTheGroundUnderAPieceThatStopsHardAndNotWhileItFallsOrRests) {
    const auto thuds_at = [](float px_a_tick) {
        Still still(R"(object = [{class = "terrain", x = 100, y = 60, width = 80, height = 20},
                                 {class = "solid", y = 200, width = 320, height = 20}])");
        PieceView& piece = still.lift({110, 70});
        LandingWatch watch;
        std::vector<Thud> thuds;
        for (float y = 70; still.view.tick < 300; y = std::min(y + px_a_tick, 190.0F)) {
            piece.pose = Pose::of({140, y}, 0);
            still.time = ++still.view.tick;
            std::ranges::copy(watch.observe(still.scene()), std::back_inserter(thuds));
        }
        return thuds;
    };
    EXPECT_TRUE(thuds_at(0.5F).empty());
    const std::vector<Thud> thuds = thuds_at(5);
    ASSERT_EQ(thuds.size(), 3U);
    for (const Thud& thud : thuds) {
        EXPECT_EQ(thud.tick, 26U);
        EXPECT_NEAR(thud.at.x, 140, 40);
        EXPECT_NEAR(thud.at.y, 198, 3);
    }
}

}  // namespace
}  // namespace rubble
