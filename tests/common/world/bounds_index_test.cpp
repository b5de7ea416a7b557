#include "common/world/bounds_index.h"

#include <gtest/gtest.h>

#include "common/core/random.h"

namespace rubble {
namespace {

struct Boxed {
    Rect bounds;
};

Rect random_box(Random& random) {
    const int longest = random.chance(0.05) ? 3'000 : 60;
    return {random.integer(-2'000, 2'000), random.integer(-500, 500), random.integer(0, longest),
            random.integer(0, longest)};
}

std::vector<const Boxed*> found_in(Indexed<Boxed> items, Rect area) {
    std::vector<const Boxed*> found;
    items.for_each_in(area, [&](const Boxed& item) { found.push_back(&item); });
    return found;
}

TEST(BoundsIndex, FindsWhatAScanFindsInTheSameOrderWhileTheListChanges) {
    Random random(1);
    std::vector<Boxed> items;
    BoundsIndex index;
    for (int round = 0; round < 12; ++round) {
        for (int i = 0; i < round * 9; ++i) items.push_back({random_box(random)});
        index.invalidate();
        for (int search = 0; search < 80; ++search) {
            const Rect area = random_box(random);
            ASSERT_EQ(found_in({items, &index}, area), found_in(items, area));
        }
    }
}

TEST(BoundsIndex, ASearchMeetsAnItemThatItsVisitorHasMovedIntoTheArea) {
    std::vector<Boxed> items(100);
    for (int i = 0; i < 100; ++i) items[i].bounds = {20 * i, 0, 10, 10};
    BoundsIndex index;
    const Rect area{0, 0, 30, 10};
    for (int search = 0; search < 100; ++search) ASSERT_EQ(found_in({items, &index}, area).size(), 2U);

    std::vector<std::ptrdiff_t> places;
    Indexed<Boxed>(items, &index).for_each_in(area, [&](const Boxed& item) {
        places.push_back(&item - items.data());
        items[70].bounds = area;
        index.invalidate();
    });
    EXPECT_EQ(places, (std::vector<std::ptrdiff_t>{0, 1, 70}));
}

}  // namespace
}  // namespace rubble
