#include "common/recording/playback.h"

#include <gmock/gmock.h>

#include "tests/common/recording/made_up_match.h"

namespace rubble {
namespace {

void expect_shows(const Playback& playback, const MadeUpMatch::Moment& moment) {
    SCOPED_TRACE(moment.seen.view.tick);
    EXPECT_EQ(playback.view(), moment.seen.view);
    EXPECT_EQ(playback.hash(), moment.seen.hash);
    EXPECT_THAT(playback.events(), testing::ElementsAreArray(moment.seen.events));
    EXPECT_EQ(playback.world().terrain_checksum(), moment.terrain_checksum);
    EXPECT_EQ(playback.world().tiles_checksum(), moment.tiles_checksum);
}

TEST(Playback, ShowsEveryTickAsItWasRecorded) {
    const MadeUpMatch match(700, 1);
    Playback playback(match.file());
    EXPECT_EQ(playback.setup().settings, sample_setup().settings);
    EXPECT_EQ(playback.provenance().build, "a test");
    EXPECT_EQ(playback.extent().ending, FileEnding::whole);
    for (const auto& moment : match.moments) {
        expect_shows(playback, moment);
        EXPECT_EQ(playback.step(), &moment != &match.moments.back());
    }
    EXPECT_EQ(playback.tick(), 700U);
}

TEST(Playback, SeeksToAnyTickInAnyOrder) {
    const MadeUpMatch match(2000, 1);
    Playback playback(match.file());
    for (const Tick tick : {1999, 0, 300, 299, 301, 1500, 1500, 1510, 1499, 900, 1, 2000}) {
        playback.seek(tick);
        expect_shows(playback, match.moments[tick]);
    }
    playback.seek(7);
    playback.seek(UINT32_MAX);
    expect_shows(playback, match.moments.back());
}

TEST(Playback, SeekingAnywhereInAnHourDecodesAtMostFiveSeconds) {
    constexpr Tick hour = 3600 * ticks_per_second;
    const MadeUpMatch match(hour, 0.005, false);
    Playback playback(match.file());
    Random random(2);
    for (int trial = 0; trial < 50; ++trial) {
        const Tick tick = trial == 0 ? hour - 1 : random.integer(0, hour);
        const std::uint64_t before = playback.ticks_decoded();
        playback.seek(tick);
        EXPECT_LE(playback.ticks_decoded() - before, 5U * ticks_per_second);
        expect_shows(playback, match.moments[tick]);
    }
}

TEST(Playback, ChangedRectanglesKeepACopyOfTheTerrainRight) {
    const MadeUpMatch match(1000, 1);
    Playback playback(match.file());
    Mask copy = playback.world().terrain();
    for (const Tick tick : {1, 2, 40, 299, 950, 20}) {
        playback.seek(tick);
        for (const Rect rect : playback.take_changes()) {
            copy.fill(rect, false);
            copy.stamp(playback.world().terrain(), {}, rect);
        }
        EXPECT_TRUE(copy == playback.world().terrain()) << tick;
    }
    EXPECT_TRUE(playback.take_changes().empty());
}

TEST(Playback, MarksTheFirstEventOfEachTypeInEachStretch) {
    const MadeUpMatch match(999, 0.2);
    std::vector<Mark> expected;
    for (const auto& moment : match.moments) {
        for (const Event& event : moment.seen.events) {
            const auto is_alike = [&](Mark mark) {
                return mark.type == event.type && mark.tick / 100 == event.tick / 100;
            };
            if (std::ranges::none_of(expected, is_alike)) expected.push_back({event.tick, event.type});
        }
    }
    ASSERT_EQ(expected.size(), 20U);
    EXPECT_EQ(Playback(match.file()).marks(10), expected);
}

}  // namespace
}  // namespace rubble
