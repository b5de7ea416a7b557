#include "common/protocol/groups.h"

#include <algorithm>

namespace rubble {
namespace {

void split_burst(const BurstView& burst, std::map<GroupKey, View>& groups) {
    const auto rest = std::partition_point(burst.blocks.begin(), burst.blocks.end(), [](BlockView block) {
        return block.part < group_span(GroupKind::burst);
    });
    const auto add = [&](GroupKind kind, auto first, auto last) {
        if (first == last) return;
        groups[{kind, burst.id}].bursts = {
            {burst.id, burst.layer, burst.tile_kind, burst.born, {first, last}}};
    };
    add(GroupKind::burst, burst.blocks.begin(), rest);
    add(GroupKind::burst_rest, rest, burst.blocks.end());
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
void split_kind(const Kind<Entity>& kind, const View& view, std::map<GroupKey, View>& groups) {
    std::size_t place = 0;
    for (const Entity& entity : view.*kind.list) {
        const std::uint32_t number = number_of(entity, place++);
        std::vector<Entity>& members = groups[{kind.number, number / kind.group_span}].*kind.list;
        const auto later = std::partition_point(members.begin(), members.end(), [&](const Entity& other) {
            return is_numbered_by_place<Entity> || number_of(other, 0) < number;
        });
        Entity& added = *members.insert(later, entity);
        if constexpr (std::is_same_v<Entity, CharacterView>) added.name.clear();
    }
}

}  // namespace

std::map<GroupKey, View> split_into_groups(const View& view) {
    std::map<GroupKey, View> groups;
    for_each_kind([&](const auto& kind) { split_kind(kind, view, groups); });
    for (const BurstView& burst : view.bursts) split_burst(burst, groups);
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
