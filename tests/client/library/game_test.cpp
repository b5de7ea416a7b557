#include <cstddef>

#include <gmock/gmock.h>

#include "common/core/files.h"
#include "common/core/png.h"
#include "tests/client/library/listing.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

// Released fields never move.
static_assert(offsetof(RubbleOptions, timeout_s) == 7 * sizeof(void*) + 8);
static_assert(offsetof(RubbleStatus, first_tick) == 2 * sizeof(void*) + 40);
static_assert(offsetof(RubbleInput, climb) == 32);
static_assert(offsetof(RubbleCharacter, velocity) == sizeof(void*) + 48);
static_assert(offsetof(RubbleBody, class_name) == sizeof(void*) + 24);
static_assert(offsetof(RubbleWeapon, hitscan) == sizeof(void*) + 24);
static_assert(offsetof(RubbleValue, body) == 2 * sizeof(void*) + 12);
static_assert(offsetof(RubbleFigure, damage) == sizeof(void*) + 60);

constexpr std::string_view game_scenario = R"(
ticks = 90
rules = "rules.lua"
world = {width = 400, height = 256}
settings.terrain.collapse = true
display = {ammo = "Ammo"}
materials.stone = {health = 30}
kinds.flag = {image = "art.png", width = 16, height = 24}
sprites.characters.default = {image = "art.png", width = 8, height = 8, idle = [0, 1], fps = 2}
object = [{class = "solid", x = 0, y = 224, width = 400, height = 32},
          {class = "terrain", color = "#00FF00", x = 40, y = 124, width = 40, height = 100},
          {class = "breakable", material = "stone", x = 128, y = 192, width = 32, height = 32},
          {class = "platform", x = 300, y = 100, width = 60, height = 4},
          {class = "zone", name = "moat", buoyancy = 1.5, drag = 2, x = 340, y = 180, width = 60, height = 44},
          {class = "flag", name = "red", x = 200, y = 200},
          {class = "crate", x = 240, y = 60, width = 20, height = 20},
          {class = "joint", name = "pin", kind = "hinge", x = 250, y = 70}]
at = [{tick = 0, do = "join", player = "zoë", x = 280, y = 150},
      {tick = 10, do = "shoot", x = 110, y = 208, vx = 600, vy = 0},
      {tick = 30, do = "carve", x = 60, y = 200, radius = 30},
      {tick = 60, do = "command", player = "zoë", name = "swing"}]
)";

constexpr std::string_view game_rules = R"(
function rubble.on_join(player)
    rubble.set(player, "ammo", 3)
    rubble.tune(player, {width = 16, height = 30})
    rubble.set_weapons(player, {"grenade"})
end
function rubble.on_start() rubble.add_zone{name = "tide", x = 1, y = 240.5, width = 9, height = 4, buoyancy = 2} end
function rubble.on_command(player) rubble.rope(player, 280, 20) end
)";

struct GameRecording : testing::Test {
    void SetUp() override {
        write_file(folder.path() / "art.png", encode_png(Image(16, 8, white)));
        folder.write("rules.lua", game_rules);
        const Finished run = run_program({std::string(RUBBLE_BIN_DIR) + "/rubble-replay", "run",
                                          folder.write("a.toml", game_scenario), "--record", path});
        ASSERT_EQ(run.status, 0) << run.log;
        client = rubble_open_recording(path.c_str());
        ASSERT_NE(client, nullptr) << rubble_last_error();
        ASSERT_EQ(rubble_seek(client, 89), 0);
    }
    void TearDown() override { rubble_close(client); }

    RubbleBody body_of(RubbleBodyKind kind) const {
        for (const RubbleBody& body : list_of<RubbleBody>(client, rubble_get_bodies)) {
            if (body.kind == kind) return body;
        }
        throw std::runtime_error("there is no such body");
    }

    int green_pixels(uint32_t id, RubbleRect area) const {
        std::vector<RubbleColor> pixels(static_cast<std::size_t>(area.width) * area.height);
        EXPECT_EQ(rubble_paint(client, id, &area, pixels.data(), pixels.size()), 0) << rubble_last_error();
        return static_cast<int>(std::ranges::count_if(
            pixels, [](RubbleColor color) { return color.alpha == 255 && color.green > color.red; }));
    }

    TemporaryFolder folder;
    std::string path = folder / "türme-塔.rubble";
    RubbleClient* client = nullptr;
};

TEST(SquadRecording, ListsPlayersApartFromCharacters) {
    const TemporaryFolder folder;
    folder.write("rules.lua", R"(function rubble.on_join(player)
        local id = rubble.spawn_character{x = 100, y = 100, name = player .. "'s knight"}
        if player == "ann" then rubble.control(player, id) end
    end)");
    const std::string scenario = folder.write("a.toml", R"(
        ticks = 5
        rules = "rules.lua"
        world = {width = 400, height = 256}
        settings.match.spawn_players = false
        at = [{tick = 0, do = "join", player = "bob"}, {tick = 0, do = "join", player = "ann"}])");
    const std::string path = folder / "a.rubble";
    const std::string replay = RUBBLE_BIN_DIR "/rubble-replay";
    ASSERT_EQ(run_program({replay, "run", scenario, "--record", path}).status, 0);
    const std::unique_ptr<RubbleClient, decltype(&rubble_close)> client(rubble_open_recording(path.c_str()),
                                                                        rubble_close);
    rubble_seek(client.get(), 5);

    const auto players = list_of<RubblePlayer>(client.get(), rubble_get_players);
    const auto characters = list_of<RubbleCharacter>(client.get(), rubble_get_characters);
    ASSERT_EQ(players.size(), 2U);
    ASSERT_EQ(characters.size(), 2U);
    EXPECT_STREQ(players[0].name, "bob");
    EXPECT_EQ(players[0].character, 0U);
    EXPECT_STREQ(characters[0].name, "ann's knight");
    EXPECT_STREQ(characters[0].player, "ann");
    EXPECT_EQ(characters[0].id, players[1].character);
    EXPECT_EQ(characters[0].slot, players[1].slot);
    EXPECT_STREQ(characters[1].name, "bob's knight");
    EXPECT_STREQ(characters[1].player, "");
    EXPECT_EQ(characters[1].slot, -1);
}

TEST(LayeredRecording, PaintingLeavesOutTheForegroundWhichIsDrawnLater) {
    const TemporaryFolder folder;
    Image art(8, 8);
    std::ranges::fill(art.pixels, Color{200, 0, 0, 128});
    write_file(folder / "art.png", encode_png(art));
    const std::string map =
        folder.write("a.tmx", R"(<map width="10" height="8" tilewidth="32" tileheight="32">
        <imagelayer><image source="art.png"/></imagelayer>
        <imagelayer class="foreground" offsetx="8"><image source="art.png"/></imagelayer></map>)");
    const std::string path = folder / "a.rubble";
    const std::string replay = RUBBLE_BIN_DIR "/rubble-replay";
    ASSERT_EQ(run_program({replay, "run", map, "--ticks", "1", "--record", path}).status, 0);
    const std::unique_ptr<RubbleClient, decltype(&rubble_close)> client(rubble_open_recording(path.c_str()),
                                                                        rubble_close);
    rubble_seek(client.get(), 1);

    const RubbleRect across_both{7, 0, 2, 1};
    std::array<RubbleColor, 2> pixels{};
    ASSERT_EQ(rubble_paint(client.get(), 0, &across_both, pixels.data(), pixels.size()), 0);
    EXPECT_EQ(pixels[0].alpha, 128);
    EXPECT_EQ(pixels[1].alpha, 0);
}

TEST_F(GameRecording, APieceIsABodyWithItsOwnPictureAndShape) {
    const RubbleBody piece = body_of(RUBBLE_PIECE);
    EXPECT_STREQ(piece.class_name, "piece");
    float area = 0;
    for (const RubbleFigure& box : list_of<RubbleFigure>(client, rubble_get_body_figures, piece.id))
        area += (box.outline[2].x - box.outline[0].x) * (box.outline[2].y - box.outline[0].y);
    EXPECT_GT(area, 40 * 46);
    EXPECT_EQ(green_pixels(piece.id, piece.bounds), area);

    const RubbleRect tower_top{40, 124, 40, 40};
    EXPECT_EQ(green_pixels(0, tower_top), 0);
    rubble_seek(client, 0);
    EXPECT_EQ(green_pixels(0, tower_top), 40 * 40);
    RubbleColor pixel;
    const RubbleRect dot{0, 0, 1, 1};
    EXPECT_EQ(rubble_paint(client, piece.id, &dot, &pixel, 1), -1);
    EXPECT_EQ(rubble_paint(client, 0, &tower_top, &pixel, 1), -1);
}

TEST_F(GameRecording, ACharacterHasItsOwnSizeWeaponsRopeAndAttributes) {
    const RubbleCharacter zoe = list_of<RubbleCharacter>(client, rubble_get_characters).at(0);
    EXPECT_STREQ(zoe.name, "zoë");
    EXPECT_EQ(std::pair(zoe.size.x, zoe.size.y), std::pair(16.0F, 30.0F));
    EXPECT_EQ(zoe.weapons, 1U << 2);
    EXPECT_TRUE(zoe.on_rope);
    EXPECT_EQ(zoe.rope_end.y, 20);

    const RubbleValue ammo = list_of<RubbleValue>(client, rubble_get_attributes).at(0);
    EXPECT_STREQ(ammo.player, "zoë");
    EXPECT_STREQ(ammo.label, "Ammo");
    EXPECT_EQ(std::pair(ammo.number, ammo.display_order), std::pair(3.0, 1));

    rubble_seek(client, 12);
    EXPECT_NEAR(list_of<RubbleCharacter>(client, rubble_get_characters).at(0).velocity.y, 190, 20);
}

TEST_F(GameRecording, ASpriteSheetPlaysWhereItsCharacterIs) {
    const auto sprite_at = [&](uint32_t tick) {
        rubble_seek(client, tick);
        return list_of<RubbleFigure>(client, rubble_get_sprites).at(0);
    };
    EXPECT_EQ(sprite_at(45).source.x, 8);
    EXPECT_EQ(sprite_at(65).source.x, 0);
    EXPECT_EQ(sprite_at(65).origin.x, 280);
    EXPECT_TRUE(list_of<RubbleCharacter>(client, rubble_get_characters).at(0).has_sprite);
}

TEST_F(GameRecording, GivesEntitiesJointsZonesPlatformsAndDamage) {
    const RubbleBody flag = body_of(RUBBLE_ENTITY);
    EXPECT_STREQ(flag.name, "red");
    EXPECT_STREQ(flag.class_name, "flag");
    EXPECT_EQ(flag.carrier, -1);
    EXPECT_GE(list_of<RubbleFigure>(client, rubble_get_body_figures, flag.id).at(0).picture, 0);

    const RubbleJoint pin = list_of<RubbleJoint>(client, rubble_get_joints).at(0);
    EXPECT_STREQ(pin.name, "pin");
    EXPECT_NEAR(pin.a.x, 250, 1);

    const RubbleZone moat = list_of<RubbleZone>(client, rubble_get_zones).at(0);
    EXPECT_EQ(std::pair(moat.buoyancy, moat.outline_count), std::pair(1.5F, 4));

    const RubbleAddedZone tide = list_of<RubbleAddedZone>(client, rubble_get_added_zones).at(0);
    EXPECT_STREQ(tide.name, "tide");
    EXPECT_EQ(std::tuple(tide.corner.y, tide.size.x, tide.buoyancy), std::tuple(240.5F, 9.0F, 2.0F));

    const RubbleRect ledge{310, 100, 1, 1};
    std::uint8_t ground = 0;
    rubble_read_ground(client, &ledge, &ground, 1);
    EXPECT_EQ(ground, RUBBLE_GROUND_PLATFORM);

    const auto layers = list_of<RubbleLayer>(client, rubble_get_layers);
    const auto breakable = std::ranges::find(layers, RUBBLE_BREAKABLE, &RubbleLayer::role) - layers.begin();
    const RubbleRect all{0, 0, 400, 256};
    EXPECT_NEAR(list_of<RubbleFigure>(client, rubble_get_layer_figures, breakable, &all).at(0).damage,
                1.0 / 3, 0.01);
}

TEST_F(GameRecording, OpensFromBytesToTheSameState) {
    Bytes bytes = read_file(path, 1 << 20);
    RubbleClient* copy = rubble_open_recording_bytes(bytes.data(), bytes.size());
    ASSERT_NE(copy, nullptr) << rubble_last_error();
    std::ranges::fill(bytes, 0);
    rubble_seek(copy, 89);
    EXPECT_STREQ(rubble_state_json(copy), rubble_state_json(client));
    rubble_close(copy);

    EXPECT_EQ(rubble_open_recording_bytes(bytes.data(), bytes.size()), nullptr);
    EXPECT_THAT(rubble_last_error(), testing::HasSubstr("not a Rubble recording"));
}

}  // namespace
}  // namespace rubble
