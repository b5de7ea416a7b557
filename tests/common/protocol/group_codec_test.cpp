#include <deque>

#include <gmock/gmock.h>

#include "common/core/hash.h"
#include "common/protocol/range_coder.h"
#include "common/protocol/snapshot.h"
#include "common/protocol/view_codec.h"
#include "tests/support/restless_view.h"

namespace rubble {
namespace {

/// Encodes each group of 60 views against random baselines, and gives the bytes to `check`.
void for_random_groups(int seed, const auto& check, const Layout& layout = Layout::current()) {
    const GroupCodec codec(codec_setup(), layout);
    RestlessView views(seed, std::array{0.0, 0.02, 1.0}[seed % 3]);
    Random random(seed);
    std::map<GroupKey, std::deque<Sample>> past;
    for (int i = 0; i < 60; ++i) {
        const View& view = views.next();
        for (auto& [key, bodies] : split_into_groups(view)) {
            std::vector<Sample> baselines;
            for (const Sample& old : past[key]) {
                const bool usable =
                    baselines.size() < max_baselines && view.tick - old.tick <= max_baseline_age;
                if (usable && random.chance(0.4)) baselines.push_back(old);
            }
            past[key].push_front({view.tick, std::make_shared<const View>(std::move(bodies))});
            check(codec, key, past[key].front(), baselines);
        }
    }
}

TEST(PackedCodec, DecodesToExactlyWhatThePlainOneDoesAndEveryGroupFitsADatagram) {
    for (int seed = 0; seed < 9; ++seed) {
        for_random_groups(seed, [&](const GroupCodec& codec, GroupKey key, const Sample& sample,
                                    Baselines baselines) {
            for (const Encoding encoding : {Encoding::plain, Encoding::packed}) {
                const Bytes bytes = encode_group(codec, encoding, key, sample, baselines);
                ASSERT_TRUE(codec.decode(encoding, key, sample.tick, baselines, bytes) == *sample.bodies)
                    << "seed " << seed << ", tick " << sample.tick << ", kind " << static_cast<int>(key.kind);
                ASSERT_LE(bytes.size() + snapshot_header_bytes + 40, 1150U);
            }
        });
    }
}

// With the tables of format 1, which never grow, so that a new field leaves the hash as it is.
TEST(PackedCodec, KeepsItsReleasedBytes) {
    Hasher hasher;
    for (int seed = 0; seed < 3; ++seed) {
        for_random_groups(
            seed,
            [&](const GroupCodec& codec, GroupKey key, const Sample& sample, Baselines baselines) {
                hasher.add(text_of(encode_group(codec, Encoding::packed, key, sample, baselines)));
            },
            Layout::v1());
    }
    EXPECT_EQ(hash_text(hasher.value()), "0f06a3a6cf18d14c");
}

TEST(PackedCodec, TurnsDamagedBytesIntoBodiesInRangeOrAnError) {
    Random random(1);
    int refused = 0;
    for_random_groups(1,
                      [&](const GroupCodec& codec, GroupKey key, const Sample& sample, Baselines baselines) {
                          Bytes bytes = encode_group(codec, Encoding::packed, key, sample, baselines);
                          bytes.push_back(0);
                          bytes[random.next() % bytes.size()] ^= 0xA5;
                          View bodies;
                          try {
                              bodies = codec.decode(Encoding::packed, key, sample.tick, baselines, bytes);
                          } catch (const InputError&) {
                              ++refused;
                          }
                          EXPECT_NO_THROW(codec.checker().check_bodies(bodies));
                      });
    EXPECT_GT(refused, 0);
}

TEST(PlainCodec, RefusesBodiesThatBelongToAnotherGroupOrLevel) {
    const GroupCodec codec(codec_setup());
    const auto decode = [&](GroupKey key, const View& bodies) {
        flat::Builder builder;
        codec.decode(Encoding::plain, key, 0, {},
                     flat::finish(builder, write_view(builder, bodies, Layout::current())));
    };
    EXPECT_NO_THROW(decode({GroupKind::characters, 1}, {.characters = {{.slot = 8}}}));
    EXPECT_THROW(decode({GroupKind::characters, 0}, {.characters = {{.slot = 8}}}), InputError);
    EXPECT_THROW(decode({GroupKind::characters, 0}, {.characters = {{}, {}}}), InputError);
    EXPECT_THROW(decode({GroupKind::characters, 0}, {.characters = {{.weapon = 60}}}), InputError);
    EXPECT_THROW(decode({GroupKind::seesaws, 1}, {.seesaws = {{}, {}, {}}}), InputError);
    EXPECT_THROW(decode({GroupKind::props, 0}, {.props = {{.definition = -2}}}), InputError);
    EXPECT_THROW(decode({GroupKind::props, 0}, {.props = {{.user_kind = 1}}}), InputError);
    EXPECT_THROW(decode({GroupKind::burst, 0}, {.bursts = {{.tile_kind = 9'000'000, .blocks = {{}}}}}),
                 InputError);
    EXPECT_THROW(decode({GroupKind::burst, 0}, {.bursts = {{.blocks = {{.part = 70}}}}}), InputError);
}

TEST(Groups, MergeBackIntoTheViewThatWasSplit) {
    RestlessView views(1, 0.1);
    for (int i = 0; i < 100; ++i) {
        const View& view = views.next();
        View merged{.tick = view.tick, .seesaws = std::vector<SeesawView>(view.seesaws.size())};
        for (const auto& [key, bodies] : split_into_groups(view)) merge_group(key, bodies, merged);
        ASSERT_TRUE(merged == view);
    }
}

TEST(RangeCoder, ReadsBackAnyNumbersAndSpendsLittleOnLikelyOnes) {
    Random random(1);
    for (int round = 0; round < 500; ++round) {
        std::vector<std::int32_t> numbers{INT32_MIN, INT32_MAX};
        for (int i = round % 40; i > 0; --i)
            numbers.push_back(static_cast<std::int32_t>(random.next()) >> (round % 32));
        std::array<Probability, 4> writing{100, 4000, even_probability, even_probability};
        std::array<Probability, 4> reading = writing;
        RangeEncoder encoder;
        for (const std::int32_t number : numbers) code_signed(encoder, writing, number);
        const Bytes bytes = encoder.finish();
        RangeDecoder decoder(bytes);
        for (const std::int32_t number : numbers) ASSERT_EQ(code_signed(decoder, reading, 0), number);
    }
    RangeEncoder encoder;
    Probability probability = even_probability;
    for (int i = 0; i < 1000; ++i) encoder.bit(probability, true);
    EXPECT_LT(encoder.finish().size(), 10U);
}

}  // namespace
}  // namespace rubble
