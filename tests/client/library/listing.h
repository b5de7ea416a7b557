#pragma once

#include <algorithm>
#include <vector>

#include <gtest/gtest.h>
#include <rubble_client.h>

namespace rubble {

/// All that one of the library's list functions gives.
template <typename Item, typename Get, typename... Arguments>
std::vector<Item> list_of(RubbleClient* client, Get get, Arguments... arguments) {
    std::vector<Item> items(std::max(0, get(client, arguments..., nullptr, 0, sizeof(Item))));
    EXPECT_EQ(get(client, arguments..., items.data(), items.size(), sizeof(Item)),
              static_cast<int>(items.size()));
    return items;
}

}  // namespace rubble
