#include "common/protocol/groups.h"

#include <algorithm>

namespace rubble {
namespace {

using GroupVisitor = std::function<void(GroupKey, const View&)>;

/// `bodies` is empty before and after, as in split_kind().
void split_bursts(GroupKind kind, std::span<const BurstView* const> bursts, View& bodies,
                  const GroupVisitor& visit) {
    BurstView& part = bodies.bursts.emplace_back();
    for (const BurstView* burst : bursts) {
        const std::vector<BlockView>& blocks = burst->blocks;
        const auto rest =
            std::partition_point(blocks.begin(), blocks.end(),
                                 [span = group_span(kind)](BlockView block) { return block.part < span; });
        part = {burst->id, burst->layer, burst->tile_kind, burst->born, std::move(part.blocks)};
        kind == GroupKind::burst ? part.blocks.assign(blocks.begin(), rest)
                                 : part.blocks.assign(rest, blocks.end());
        if (!part.blocks.empty()) visit({kind, burst->id}, bodies);
    }
    bodies.bursts.clear();
}

template <typename Item, typename Number>
std::vector<const Item*> by_rising(const std::vector<Item>& items, Number number) {
    std::vector<const Item*> order(items.size());
    std::ranges::transform(items, order.begin(), [](const Item& item) { return &item; });
    if (!std::ranges::is_sorted(order, {}, number)) std::ranges::sort(order, {}, number);
    return order;
}

void merge_burst(BurstView burst, std::vector<BurstView>& bursts) {
    const auto place = std::partition_point(bursts.begin(), bursts.end(),
                                            [&](const BurstView& other) { return other.id < burst.id; });
    if (place == bursts.end() || place->id != burst.id) {
        bursts.insert(place, std::move(burst));
    } else if (place->tile_kind == burst.tile_kind) {
        place->blocks.insert(place->blocks.end(), burst.blocks.begin(), burst.blocks.end());
    }
}

template <typename Entity>
void split_kind(const Kind<Entity>& kind, const View& view, View& bodies, const GroupVisitor& visit) {
    const std::vector<Entity>& all = view.*kind.list;
    const auto number = [&](const Entity* entity) { return number_of(*entity, entity - all.data()); };
    const std::vector<const Entity*> order = by_rising(all, number);
    std::vector<Entity>& members = bodies.*kind.list;
    for (auto next = order.begin(); next != order.end(); members.clear()) {
        const std::uint32_t index = number(*next) / kind.group_span;
        const std::uint64_t end = (index + std::uint64_t{1}) * kind.group_span;
        for (; next != order.end() && number(*next) < end; ++next) {
            members.push_back(**next);
            if constexpr (std::is_same_v<Entity, CharacterView>) members.back().name.clear();
        }
        visit({kind.number, index}, bodies);
    }
}

}  // namespace

void for_each_group(const View& view, const GroupVisitor& visit) {
    const auto bursts = by_rising(view.bursts, [](const BurstView* burst) { return burst->id; });
    GroupKind last = GroupKind::burst_rest;
    for_each_kind([&](const auto& kind) { last = std::max(last, kind.number); });
    View bodies;
    for (std::uint32_t number = 0; number <= static_cast<std::uint32_t>(last); ++number) {
        const auto next = static_cast<GroupKind>(number);
        if (is_debris(next) && !bursts.empty()) split_bursts(next, bursts, bodies, visit);
        with_kind(next, [&](const auto& kind) { split_kind(kind, view, bodies, visit); });
    }
}

std::map<GroupKey, View> split_into_groups(const View& view) {
    std::map<GroupKey, View> groups;
    for_each_group(view, [&](GroupKey key, const View& bodies) { groups[key] = bodies; });
    return groups;
}

void merge_group(GroupKey key, View bodies, View& view) {
    with_kind(key.kind, [&]<typename Entity>(const Kind<Entity>& kind) {
        if constexpr (is_numbered_by_place<Entity>) {
            if (!(bodies.*kind.list).empty())
                std::ranges::copy(bodies.*kind.list, &(view.*kind.list)[first_member(key)]);
        } else {
            std::ranges::move(bodies.*kind.list, std::back_inserter(view.*kind.list));
        }
    });
    for (BurstView& burst : bodies.bursts) merge_burst(std::move(burst), view.bursts);
}

bool has_bodies(const View& bodies) {
    bool any = !bodies.bursts.empty();
    for_each_kind([&](const auto& kind) { any = any || !(bodies.*kind.list).empty(); });
    return any;
}

Pixel centre_of_bodies(const View& bodies) {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t count = 0;
    const auto add = [&](Pixel place) {
        x += place.x;
        y += place.y;
        ++count;
    };
    for_each_kind([&](const auto& kind) {
        for (const auto& entity : bodies.*kind.list) add(place_of(entity));
    });
    for (const BurstView& burst : bodies.bursts) {
        for (const BlockView block : burst.blocks)
            add({block.x / block_steps_per_px, block.y / block_steps_per_px});
    }
    return {static_cast<int>(x / count), static_cast<int>(y / count)};
}

}  // namespace rubble
