#include "client/io/loading_watch.h"

#include <gtest/gtest.h>

namespace rubble {
namespace {

using News = LoadingWatch::News;

Instant second(int count) {
    return Instant() + std::chrono::seconds(count);
}

TEST(LoadingWatch, ASlowDownloadIsToldOfAndOnlyAStalledOneIsGivenUp) {
    LoadingWatch watch(second(0));
    EXPECT_EQ(watch.observe(false, {}, second(40)), News::none);
    int lines = 0;
    for (std::size_t step = 1; step <= 100; ++step) {
        const News news = watch.observe(true, {.received_bytes = step * 1000, .total_bytes = 300'000},
                                        second(40 + static_cast<int>(step)));
        ASSERT_NE(news, News::stalled);
        lines += news == News::slow ? 1 : 0;
    }
    EXPECT_EQ(lines, 20);
    const Progress stuck{.received_bytes = 100'000, .total_bytes = 300'000};
    EXPECT_NE(watch.observe(true, stuck, second(169)), News::stalled);
    EXPECT_EQ(watch.observe(true, stuck, second(170)), News::stalled);
    EXPECT_EQ(watch.doing(), "loading the level (100 of 300 kB)");
}

}  // namespace
}  // namespace rubble
