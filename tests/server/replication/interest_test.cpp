#include "server/replication/interest.h"

#include <gmock/gmock.h>

#include "tests/support/restless_view.h"

namespace rubble {
namespace {

/// With its margin, it reaches from 1,544 to 2,456 on both axes.
InterestArea area_about_2000() {
    NetworkSettings settings;
    settings.view_width = settings.view_height = 400;
    return {{2000, 2000}, settings, {0, 0, 8000, 8000}};
}

std::optional<Event> as_told(const Event& event) {
    return area_about_2000().told(event, "ann", *codec_setup().level);
}

bool is_seen(const View& view) {
    const World world(codec_setup().level, 0);
    const auto groups = split_into_groups(view);
    GroupPlaces places;
    places.update(groups.begin()->first, nullptr, groups.begin()->second, 0, world);
    return area_about_2000().members_seen(places, 0) != 0;
}

TEST(InterestArea, ABeamThatCrossesItIsToldWithoutItsHiddenEnds) {
    const Event beam = as_told({.type = EventType::beam, .at = {4000, 2400}, .at2 = Pixel{0, 1400}}).value();
    EXPECT_EQ(beam.at2, (Pixel{1544, 1786}));
    EXPECT_EQ(beam.at, (Pixel{2456, 2014}));
}

TEST(InterestArea, ABeamWithinItIsToldAsItIsAndOneThatPassesItsCornerIsNot) {
    const Event within{.type = EventType::beam, .at = {1700, 2000}, .at2 = Pixel{2300, 2000}};
    EXPECT_TRUE(as_told(within) == within);
    EXPECT_FALSE(as_told({.type = EventType::beam, .at = {3000, 0}, .at2 = Pixel{0, 3000}}));
    EXPECT_FALSE(as_told({.type = EventType::beam, .at = {4000, 1500}, .at2 = Pixel{0, 1500}}));
}

TEST(InterestArea, ACollapseIsToldWhereAnyOfThePieceIs) {
    EXPECT_TRUE(as_told({.type = EventType::collapsed, .at = {3000, 2000}, .at2 = Pixel{3700, 2100}}));
    EXPECT_FALSE(as_told({.type = EventType::collapsed, .at = {3000, 2000}, .at2 = Pixel{3100, 2100}}));
}

TEST(InterestArea, ACharacterIsSeenWhereItsRopeIs) {
    View view{.characters = {{.state = {.centre = {2000, 3000}}}}};
    EXPECT_FALSE(is_seen(view));
    view.characters[0].state.rope = {{2000, 2000}, 1000 * subpixels_per_px};
    EXPECT_TRUE(is_seen(view));
}

TEST(InterestArea, ASlackRopeIsSeenWhereItHangs) {
    constexpr int px = subpixels_per_px;
    View view{.joints = {{1, JointKind::rope, -1, {1900 * px, 1000 * px}, {2100 * px, 1000 * px}, 200}}};
    EXPECT_FALSE(is_seen(view));
    view.joints[0].length_px = 2000;
    EXPECT_TRUE(is_seen(view));
}

}  // namespace
}  // namespace rubble
