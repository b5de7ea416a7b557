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

template <typename Body, typename Number>
void insert_in_order(std::vector<Body>& bodies, Body body, Number Body::*number) {
    const auto place = std::partition_point(bodies.begin(), bodies.end(),
                                            [&](const Body& other) { return other.*number < body.*number; });
    bodies.insert(place, std::move(body));
}

}  // namespace

std::map<GroupKey, View> split_into_groups(const View& view) {
    std::map<GroupKey, View> groups;
    for (CharacterView character : view.characters) {
        character.name.clear();
        View& group = groups[group_of(GroupKind::characters, character.slot)];
        insert_in_order(group.characters, std::move(character), &CharacterView::slot);
    }
    for (std::uint32_t i = 0; i < view.seesaws.size(); ++i) {
        groups[group_of(GroupKind::seesaws, i)].seesaws.push_back(view.seesaws[i]);
    }
    for (const ProjectileView& projectile : view.projectiles) {
        insert_in_order(groups[group_of(GroupKind::projectiles, projectile.id)].projectiles, projectile,
                        &ProjectileView::id);
    }
    for (const PropView& prop : view.props) {
        insert_in_order(groups[group_of(GroupKind::props, prop.id)].props, prop, &PropView::id);
    }
    for (const BurstView& burst : view.bursts) split_burst(burst, groups);
    return groups;
}

void merge_group(GroupKey key, View bodies, View& view) {
    view.characters.insert(view.characters.end(), bodies.characters.begin(), bodies.characters.end());
    view.projectiles.insert(view.projectiles.end(), bodies.projectiles.begin(), bodies.projectiles.end());
    view.props.insert(view.props.end(), bodies.props.begin(), bodies.props.end());
    for (std::size_t i = 0; i < bodies.seesaws.size(); ++i) {
        view.seesaws[first_member(key) + i] = bodies.seesaws[i];
    }
    for (BurstView& burst : bodies.bursts) merge_burst(std::move(burst), view.bursts);
}

bool has_bodies(const View& bodies) {
    return !(bodies.characters.empty() && bodies.seesaws.empty() && bodies.projectiles.empty() &&
             bodies.props.empty() && bodies.bursts.empty());
}

Pixel centre_of_bodies(const View& bodies) {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t count = 0;
    const auto add = [&](Pixel place, int steps_per_px) {
        x += place.x / steps_per_px;
        y += place.y / steps_per_px;
        ++count;
    };
    for (const CharacterView& character : bodies.characters) add(character.state.centre, 1);
    for (const SeesawView& seesaw : bodies.seesaws) add({seesaw.pose.x, seesaw.pose.y}, subpixels_per_px);
    for (const ProjectileView& projectile : bodies.projectiles) add(projectile.position, subpixels_per_px);
    for (const PropView& prop : bodies.props) add({prop.pose.x, prop.pose.y}, subpixels_per_px);
    for (const BurstView& burst : bodies.bursts) {
        for (const BlockView block : burst.blocks) add({block.x, block.y}, block_steps_per_px);
    }
    return {static_cast<int>(x / count), static_cast<int>(y / count)};
}

}  // namespace rubble
