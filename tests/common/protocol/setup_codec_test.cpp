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

TEST(SetupCodec, ALevelComesBackExactly) {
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
    const Bytes plain = decompress(encode_setup(sample_setup(), Audience::recording), max_setup_bytes);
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
    };
    for (const auto& [spoil, message] : faults) {
        Level level = sample_level();
        spoil(level);
        const Bytes bytes = encode_level(level);
        EXPECT_THAT([&] { decode_level(bytes); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
    }
}

}  // namespace
}  // namespace rubble
