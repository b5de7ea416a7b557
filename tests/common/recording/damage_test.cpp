#include <gmock/gmock.h>

#include "common/core/error.h"
#include "common/recording/playback.h"
#include "tests/common/recording/made_up_match.h"

namespace rubble {
namespace {

/// Nothing if it cannot be opened. Otherwise it must play truly to its end.
std::optional<Extent> extent_after_playing(const MadeUpMatch& match, ByteView bytes) {
    std::optional<Playback> playback;
    try {
        playback.emplace(match.file(bytes));
    } catch (const InputError&) {
        return std::nullopt;
    }
    playback->seek(UINT32_MAX);
    EXPECT_EQ(playback->view(), match.moments.at(playback->last_tick()).seen.view);
    return playback->extent();
}

TEST(DamagedRecording, CutAtAnyByteItPlaysToItsLastWholeBlockAndIsNeverWhole) {
    const MadeUpMatch match(60, 0.1);
    std::vector<Tick> ends;
    for (std::size_t size = 0; size < match.bytes.size(); ++size) {
        const auto extent = extent_after_playing(match, ByteView(match.bytes).first(size));
        ASSERT_TRUE(extent || ends.empty()) << size;
        if (!extent) continue;
        ASSERT_EQ(extent->ending, FileEnding::cut) << size;
        if (ends.empty() || ends.back() != extent->last_tick) ends.push_back(extent->last_tick);
    }
    EXPECT_THAT(ends, testing::ElementsAre(0, 50, 60));
}

TEST(DamagedRecording, AnyChangedByteIsDamageAndNotACut) {
    const MadeUpMatch match(60, 0.1);
    Random random(3);
    for (std::size_t at = 0; at < match.bytes.size(); ++at) {
        Bytes changed = match.bytes;
        changed[at] ^= random.integer(1, 255);
        const auto extent = extent_after_playing(match, changed);
        ASSERT_TRUE(!extent || extent->ending == FileEnding::damaged) << at;
    }
}

TEST(DamagedRecording, BytesAfterItsEndAreDamage) {
    const MadeUpMatch match(60, 0.1);
    Bytes longer = match.bytes;
    longer.push_back(0);
    EXPECT_EQ(extent_after_playing(match, longer)->ending, FileEnding::whole) << "zeros are only padding";
    longer.push_back(1);
    EXPECT_EQ(extent_after_playing(match, longer)->ending, FileEnding::damaged);
}

TEST(DamagedRecording, ZerosWhereAPowerCutLeftNothingAreACut) {
    const MadeUpMatch match(60, 0.1);
    Bytes blank = match.bytes;
    blank.resize(Playback(match.file()).extent().sound_bytes);
    blank.resize(blank.size() + 4096);
    const Extent extent = *extent_after_playing(match, blank);
    EXPECT_EQ(extent.ending, FileEnding::cut);
    EXPECT_EQ(extent.last_tick, 60U);

    for (std::size_t lost = 10; lost < 300; ++lost) {
        std::fill(blank.end() - static_cast<std::ptrdiff_t>(4096 + lost), blank.end(), 0);
        ASSERT_EQ(extent_after_playing(match, blank)->ending, FileEnding::cut) << lost;
    }
}

/// The recording with another section in place of the views that end at `last_tick`, and right checksums.
Bytes with_views_replaced(const MadeUpMatch& match, Tick last_tick,
                          const std::function<std::vector<Section>(Section)>& replace) {
    const SectionFile file(match.file());
    Bytes bytes;
    for (auto place = file.section_at(recording_preamble_bytes); place;
         place = file.section_at(place->end())) {
        const Section section{place->head.kind, place->head.last_tick, file.content(*place)};
        const bool is_views = section.kind == SectionKind::views || section.kind == SectionKind::key_views;
        for (const Section& one :
             is_views&& section.last_tick == last_tick ? replace(section) : std::vector{section}) {
            std::ranges::copy(seal_section(one, bytes.size()), std::back_inserter(bytes));
        }
    }
    return bytes;
}

TEST(DamagedRecording, ABlockThatPassesItsChecksumAndMakesNoSenseEndsIt) {
    const MadeUpMatch match(400, 0.1);
    const auto nonsense = [](const Section& section) {
        return std::vector<Section>{{section.kind, section.last_tick, {1, 2, 3}}};
    };
    for (const auto& [spoilt, end] : {std::pair(349, 299), {399, 349}}) {
        const Extent extent = *extent_after_playing(match, with_views_replaced(match, spoilt, nonsense));
        EXPECT_EQ(extent.ending, FileEnding::damaged);
        EXPECT_EQ(extent.last_tick, static_cast<Tick>(end));
    }
}

TEST(LaterRecording, ABlockOfAnUnknownKindIsSkipped) {
    const MadeUpMatch match(120, 0.1);
    const auto preceded = [](const Section& section) {
        return std::vector<Section>{{SectionKind{99}, 0, {1, 2, 3}}, section};
    };
    const Extent extent = *extent_after_playing(match, with_views_replaced(match, 100, preceded));
    EXPECT_EQ(extent.ending, FileEnding::whole);
    EXPECT_EQ(extent.last_tick, 120U);
}

TEST(LaterRecording, AnotherFormatVersionIsNamed) {
    const MadeUpMatch match(1, 0);
    Bytes later = match.bytes;
    later[recording_signature.size()] = 9;
    EXPECT_THAT(
        [&] { Playback(match.file(later)); },
        testing::ThrowsMessage<InputError>(testing::HasSubstr("match.rubble: it has format version 9")));
}

}  // namespace
}  // namespace rubble
