#include <cmath>

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "common/core/compression.h"
#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/hash.h"
#include "common/core/png.h"
#include "common/core/polygon.h"
#include "common/core/random.h"
#include "common/core/text.h"
#include "common/core/trig.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

auto refuses_with(const std::string& text) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(text));
}

TEST(Trig, AgreesWithTheCLibrary) {
    Random random(1);
    for (int i = 0; i < 5000; ++i) {
        const double degrees = random.real(-1000, 1000);
        const auto [sine, cosine] = sin_cos_degrees(degrees);
        ASSERT_NEAR(sine, std::sin(degrees * radians_per_degree), 1e-14);
        ASSERT_NEAR(cosine, std::cos(degrees * radians_per_degree), 1e-14);
        ASSERT_NEAR(atan2_degrees(sine, cosine), wrap_degrees(degrees), 1e-11);
    }
}

TEST(Trig, IsExactAtRightAnglesAndSafeOnNonsense) {
    EXPECT_EQ(Rotation::of_degrees(90).apply({1, 0}), (Vec2{0, 1}));
    EXPECT_EQ(wrap_degrees(-180), 180);
    EXPECT_EQ(wrap_degrees(NAN), 0);
    EXPECT_EQ(sin_cos_degrees(INFINITY).cos, 1);
}

TEST(Random, GivesSplitMix64sSequenceAndKeepsToItsRange) {
    Random random(0);
    EXPECT_EQ(random.next(), 0xE220A8397B1DCDAF);
    std::set<int> seen;
    for (int i = 0; i < 100; ++i) seen.insert(random.integer(-1, 2));
    EXPECT_THAT(seen, testing::ElementsAre(-1, 0, 1, 2));
}

TEST(Hasher, DependsOnOrderAndOnEveryBit) {
    EXPECT_NE(Hasher().add(1, 2).value(), Hasher().add(2, 1).value());
    EXPECT_NE(Hasher().add(0.0F).value(), Hasher().add(-0.0F).value());
    EXPECT_NE(Hasher().add(0).value(), Hasher().add(0, 0).value());
    EXPECT_EQ(hash_text(255), "00000000000000ff");
}

TEST(Geometry, RoundsDownBelowZero) {
    EXPECT_EQ(floor_div(-1, 32), -1);
    EXPECT_EQ(floor_div(-32, 32), -1);
    EXPECT_EQ(pixel_at({-0.25F, 1.75F}), (Pixel{-1, 1}));
    EXPECT_EQ(bounds_of(box_polygon({-1.5F, 0}, {3, 2})), (Rect{-2, 0, 4, 2}));
}

TEST(Text, EscapesWhatCouldForgeALogLine) {
    EXPECT_EQ(printable("a\nb\x1b[0m \"é\" c:\\d"), "a\\nb\\x1b[0m \"é\" c:\\d");
    EXPECT_EQ(printable("a\xff"), "a\\xff");
}

TEST(Text, JoinersArePrintableButOtherInvisibleMarksAreNot) {
    const std::string joined = "می\u200Cروم 👩\u200D🚀";
    EXPECT_EQ(printable(joined), joined);
    EXPECT_EQ(printable("\u200B\u200E"), R"(\u200b\u200e)");
}

TEST(Text, AnyBytesBecomePrintableAndStaySo) {
    EXPECT_EQ(printable("\xf7\xff\xff\xff|\xc0\x80|\xed\xa0\x80|\xe2\x82"),
              R"(\xf7\xff\xff\xff|\xc0\x80|\xed\xa0\x80|\xe2\x82)");
    EXPECT_EQ(printable("\xc2\x9b\xe2\x80\xa8 \xf0\x9f\x92\xa5"), "\\x9b\\u2028 \xf0\x9f\x92\xa5");
    Random random(1);
    for (int i = 0; i < 5000; ++i) {
        std::string text(random.integer(0, 6), ' ');
        for (char& byte : text) byte = static_cast<char>(random.next());
        ASSERT_EQ(printable(printable(text)), printable(text));
    }
}

TEST(Text, IsTrimmedAtBothEnds) {
    EXPECT_EQ(trimmed(" \t a b\r\n"), "a b");
    EXPECT_EQ(trimmed(" \n"), "");
    EXPECT_EQ(trimmed(""), "");
}

TEST(Text, IsCutBetweenCharacters) {
    const std::string_view text = "aé€💥";
    const std::array<std::size_t, 12> kept{0, 1, 1, 3, 3, 3, 6, 6, 6, 6, 10, 10};
    for (std::size_t limit = 0; limit < kept.size(); ++limit)
        EXPECT_EQ(cut_to(text, limit), text.substr(0, kept[limit])) << limit;
    EXPECT_EQ(cut_to("\x80\x80\x80\x80\x80\x80", 5).size(), 5U);
}

TEST(Text, OnlyANearWordIsSuggested) {
    const std::array<std::string_view, 9> choices{"solid",       "spawn",           "x",
                                                  "debris.fade", "debris.lifetime", "physics.gravity",
                                                  "on_tick",     "RUBBLE_BOTS",     "blocks_per_side"};
    const std::pair<const char*, std::string> near[] = {{"soild", "solid"},
                                                        {"Spwn", "spawn"},
                                                        {"debris.lifetme", "debris.lifetime"},
                                                        {"gravity", "physics.gravity"},
                                                        {"world.gravity", "physics.gravity"},
                                                        {"ontick", "on_tick"},
                                                        {"blocks", "blocks_per_side"}};
    for (const auto& [typed, meant] : near)
        EXPECT_EQ(suggestion(typed, choices), "; did you mean \"" + meant + "\"?");
    for (const char* far : {"pickup", "z", "", "debris.size", "on_hit", "RUBBLE_PORT", "sword"})
        EXPECT_EQ(suggestion(far, choices), "") << far;
}

TEST(Compression, RoundTripsAndRefusesDamageAndExcess) {
    const Bytes plain(5000, 7);
    Bytes frame = compress(plain);
    EXPECT_EQ(decompress(frame, 5000), plain);
    EXPECT_THAT([&] { decompress(frame, 4999); }, refuses_with("the limit is 4999"));
    frame.pop_back();
    EXPECT_THAT([&] { decompress(frame, 5000); }, refuses_with("damaged"));
}

TEST(Png, RoundTripsAndRefusesACutFile) {
    Image image(3, 2, {1, 2, 3, 4});
    image.at(2, 1) = white;
    Bytes png = encode_png(image);
    EXPECT_EQ(decode_png(png).pixels, image.pixels);
    png.resize(40);
    EXPECT_THAT([&] { decode_png(png); }, refuses_with("not a readable PNG"));
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
    const TemporaryFolder folder;
    write_file(folder / "a", bytes_of("hello"));
    EXPECT_EQ(text_of(read_file(folder / "a", 5)), "hello");
    EXPECT_THAT([&] { read_file(folder / "a", 4); },
                refuses_with("a: the file has 5 bytes, and the limit is 4"));
    EXPECT_THAT([&] { read_file(folder / "b", 4); }, refuses_with("b: cannot read it: No such file"));
    EXPECT_THAT([&] { write_file(folder / "b/c", {}); }, refuses_with("c: cannot write it"));
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    EXPECT_THAT([&] { read_file(folder / "pipe", 4); }, refuses_with("pipe: not a regular file"));
}

}  // namespace
}  // namespace rubble
