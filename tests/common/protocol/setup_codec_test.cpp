#include "common/protocol/setup_codec.h"

#include <cmath>
#include <functional>

#include <gmock/gmock.h>

#include "common/core/compression.h"
#include "common/core/error.h"
#include "common/core/random.h"
#include "common/protocol/level_check.h"
#include "tests/support/sample_setup.h"

namespace rubble {
namespace {

/// Replaces text within a setup's unpacked bytes by other text of the same length.
Bytes setup_with_text_replaced(std::string_view from, std::string_view to) {
    std::string plain(
        text_of(decompress(encode_setup(sample_setup(), Audience::recording), max_setup_bytes)));
    for (auto at = plain.find(from); at != std::string::npos; at = plain.find(from))
        plain.replace(at, to.size(), to);
    return compress(bytes_of(plain));
}

/// The sample with every optional part, none of whose fields has its default.
Level furnished_level() {
    Level level = sample_level();
    const std::vector<AnimationFrame> frames{{level.tile_kinds[0].sprite, 70}};
    level.materials = {{"stone", 30, 2, 0.5F, 0.0F, 3}, {"ice"}};
    level.tile_kinds[0].material = level.seesaws[0].material = level.props[0].material = 2;
    level.tile_kinds[0].frames = frames;
    level.tile_kinds[0].gid = 9;
    level.seesaws[0].hits_ground = true;
    level.props[0].user_kind = 0;
    level.zones[0] = {"pool", level.zones[0].outline, 0, 2, 3, true, false};
    level.props[0].shape.figures.push_back({.sprite = frames[0].sprite, .animation = 1});
    level.platforms = level.solid;
    level.anchors = {level.zones[0].outline};
    level.joints = {{"left",
                     JointKind::slider,
                     {JointHolder::prop, 0, {1, 2}},
                     {JointHolder::ground, 0, {3, 4}, {5, 6}},
                     {0, 1},
                     1,
                     2,
                     3,
                     4,
                     5,
                     6,
                     -7,
                     8}};
    level.ground_materials = {{level.terrain, level.solid}};
    level.kinds = {{"flag", KindBody::kinematic, {3, 4}, level.props[0].shape, 2, 3, 1}};
    level.kinds[0].is_in_front = true;
    level.kinds[0].sheet = {SheetUse::kind, "flag", {1, 2}, 3, {{ClipUse::idle, frames, "waving"}}};
    level.sprite_sheets = {
        {SheetUse::weapon, "drill", {1, 2}, 3, {{ClipUse::idle, frames}, {ClipUse::fire, frames}}}};
    level.display = {{"ammo", "Shots"}};
    level.objects = {{7,
                      "chest",
                      "loot",
                      "things",
                      ObjectShape::polygon,
                      {1, 2},
                      {3, 4},
                      5,
                      {{6, 7}},
                      {{"code", "swordfish"}, {"empty", ""}, {"gold", 2.5}, {"open", false}},
                      0}};
    return level;
}

TEST(SetupCodec, AClientGetsAllOfALevelButItsObjects) {
    Level level = furnished_level();
    const Bytes sent = encode_setup({std::make_shared<Level>(level)}, Audience::client);
    EXPECT_EQ(text_of(decompress(sent, max_setup_bytes)).find("swordfish"), std::string_view::npos);
    level.objects.clear();
    EXPECT_EQ(*decode_setup(sent).level, level);
}

TEST(SetupCodec, ModulesAreRecordedAndNeverSentToClients) {
    MatchSetup setup = sample_setup();
    setup.rules->modules = {{"shop.prices", "return 'swordfish'"}, {"teams", ""}};
    EXPECT_EQ(decode_setup(encode_setup(setup, Audience::recording)).rules, setup.rules);
    const Bytes sent = decompress(encode_setup(setup, Audience::client), max_setup_bytes);
    EXPECT_EQ(text_of(sent).find("swordfish"), std::string_view::npos);
}

TEST(SetupCodec, AssetsComeBackExactlyAndAreChecked) {
    const Level level = furnished_level();
    Assets assets{level.pictures, level.props};
    EXPECT_EQ(decode_assets(encode_assets(assets)), assets);
    assets.props[0].weight = -1;
    EXPECT_THROW(decode_assets(encode_assets(assets)), InputError);
    EXPECT_THROW(decode_assets(compress(Bytes(3))), InputError);
}

TEST(SetupCodec, ALevelComesBackExactly) {
    EXPECT_EQ(decode_level(encode_level(furnished_level())), furnished_level());
    EXPECT_EQ(decode_level(encode_level(sample_level())), sample_level());
}

TEST(SetupCodec, ARecordingGetsTheWholeSetup) {
    const MatchSetup setup = sample_setup();
    const MatchSetup back = decode_setup(encode_setup(setup, Audience::recording));
    EXPECT_EQ(*back.level, *setup.level);
    EXPECT_EQ(back.settings, setup.settings);
    EXPECT_EQ(back.seed, setup.seed);
    EXPECT_EQ(back.rules, setup.rules);
}

TEST(SetupCodec, AClientGetsNeitherTheRulesNorTheSeed) {
    const MatchSetup back = decode_setup(encode_setup(sample_setup(), Audience::client));
    EXPECT_EQ(back.settings, sample_setup().settings);
    EXPECT_EQ(back.seed, 0U);
    EXPECT_FALSE(back.rules);
}

TEST(SetupCodec, ALaterBuildsSettingIsSkippedAndAMissingOneKeepsItsDefault) {
    EXPECT_EQ(decode_setup(setup_with_text_replaced("physics.gravity", "physics.gravitz")).settings.physics,
              Settings().physics);
    EXPECT_TRUE(decode_setup(setup_with_text_replaced("debris.impulse", "debris.impulze"))
                    .level->tile_kinds[0]
                    .overrides.empty());
}

TEST(SetupCodec, AnyChangedByteIsRefusedOrGivesACheckedSetup) {
    MatchSetup setup = sample_setup();
    setup.level = std::make_shared<Level>(furnished_level());
    const Bytes plain = decompress(encode_setup(setup, Audience::recording), max_setup_bytes);
    Random random(1);
    int refused = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        Bytes changed = plain;
        const std::size_t at = random.next() % plain.size();
        changed[at] ^= random.integer(1, 255);
        try {
            decode_setup(compress(changed, 1));
        } catch (const InputError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 100);
}

TEST(LevelCheck, NamesThePlaceAndTheCause) {
    const std::vector<std::pair<std::function<void(Level&)>, std::string>> faults{
        {[](Level& l) { l.bounds.width = 40'000; }, "its area is 40000 by 130"},
        {[](Level& l) { l.bounds.x = INT32_MAX; }, "a corner of its area"},
        {[](Level& l) { l.tile_width = 0; }, "the tile width is 0"},
        {[](Level& l) {
             l.solid = Mask({0, 0, 5, 5});
         },
         "must cover one area"},
        {[](Level& l) { l.pictures[0].width = 17; }, "picture 0: it is not a PNG of 17 by 12"},
        {[](Level& l) { l.tile_kinds[0].sprite.picture = 1; }, "tile kind 0: there is no picture 1"},
        {[](Level& l) { l.tile_kinds[0].sprite.source.x = 9; }, "reaches outside picture 0"},
        {[](Level& l) {
             l.tile_kinds[0].overrides[0] = {"debris.blocks_per_side", 3};
         },
         "debris.blocks_per_side"},
        {[](Level& l) { l.layers[0].cells[1] = 2; }, "layer \"wall\": there is no tile kind 1"},
        {[](Level& l) { l.layers[0].cells.pop_back(); }, "5 cells do not fill 3 by 2"},
        {[](Level& l) { l.layers[0].grid.x = 90'000; }, "a corner of its cells"},
        {[](Level& l) { l.layers[0].role = Role{9}; }, "its role is 9"},
        {[](Level& l) { l.layers[0].figures[0].outline[1].y = NAN; },
         "figure 0: a point of its outline is nan"},
        {[](Level& l) { l.seesaws[0].shape.parts.clear(); }, "seesaw \"plank\": it has no shape"},
        {[](Level& l) { l.seesaws[0].path[0].x = INFINITY; }, "a point of its path is inf"},
        {[](Level& l) { l.props[0].shape.parts[0].resize(2); }, "prop \"target\": part 0"},
        {[](Level& l) { l.props[0].weight = -1; }, "its weight is -1"},
        {[](Level& l) { l.spawns[0].team = 9; }, "spawn 0: its team is 9"},
        {[](Level& l) { l.zones.resize(max_zones + 1); }, "there are 1025 zones"},
        {[](Level& l) { l.zones[0].drag = NAN; }, "its drag is nan"},
        {[](Level& l) { l.materials[0].hardness = 0; }, "material \"stone\": its hardness is 0"},
        {[](Level& l) { l.props[0].material = 3; }, "there is no material 2"},
        {[](Level& l) { l.ground_materials.planes[1] = l.terrain; }, "a material that it does not list"},
        {[](Level& l) {
             l.platforms = Mask({0, 0, 5, 5});
         },
         "its platforms must cover"},
        {[](Level& l) { l.kinds.clear(); }, "there is no kind 0"},
        {[](Level& l) { l.joints[0].a.index = 1; }, "joint \"left\": there is no prop 1"},
        {[](Level& l) { l.joints[0].b = l.joints[0].a; }, "must join a body to something else"},
        {[](Level& l) { l.tile_kinds[0].frames[0].duration_ms = 0; }, "frame 0: its duration is 0"},
        {[](Level& l) { l.sprite_sheets[0].clips.clear(); }, "it has no idle frames"},
        {[](Level& l) { l.objects[0].prop = 1; }, "object \"chest\": there is no prop 1"},
    };
    for (const auto& [spoil, message] : faults) {
        Level level = furnished_level();
        spoil(level);
        const Bytes bytes = encode_level(level);
        EXPECT_THAT([&] { decode_level(bytes); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
    }
}

}  // namespace
}  // namespace rubble
