#include "common/world/rect_tree.h"

#include <gtest/gtest.h>

#include "common/core/random.h"

namespace rubble {
namespace {

TEST(RectTree, FindsWhatAScanFindsInTheSameOrder) {
    Random random(1);
    for (const int count : {0, 1, 9, 127, 128, 700}) {
        // Some are empty, and many share an edge with the area.
        const auto any_rect = [&] {
            return Rect{8 * random.integer(-40, 40), 8 * random.integer(-40, 40), 8 * random.integer(0, 12),
                        8 * random.integer(0, 12)};
        };
        std::vector<Rect> rects(count);
        std::ranges::generate(rects, any_rect);
        const RectTree tree(rects);
        for (int search = 0; search < 50; ++search) {
            const Rect area = any_rect();
            std::vector<std::uint32_t> scanned;
            for (std::uint32_t i = 0; i < rects.size(); ++i) {
                if (!intersection(rects[i], area).empty()) scanned.push_back(i);
            }
            std::vector<std::uint32_t> found(rects.size());
            found.resize(tree.find(area, found));
            EXPECT_EQ(found, scanned);
        }
    }
}

}  // namespace
}  // namespace rubble
