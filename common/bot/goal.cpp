#include "common/bot/goal.h"

#include <array>
#include <cmath>

#include "common/core/polygon.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

constexpr int goal_tries = 8;
constexpr int search_probes = 12;
constexpr int search_reach_px = 420;

template <typename Item>
const Item* any_of_list(const std::vector<Item>& items, Random& random) {
    return items.empty() ? nullptr : &items[random.integer(0, static_cast<int>(items.size()) - 1)];
}

Pixel probe_near(const Situation& situation, Random& random, int reach_px) {
    const int x = random.integer(-reach_px, reach_px);
    const int y = random.integer(-reach_px / 2, reach_px / 3);
    return situation.self.state.centre + Pixel{x, y};
}

bool find_tile_to_demolish(Goal& goal, const Situation& situation, Random& random) {
    const Level& level = situation.world.level();
    for (int probe = 0; probe < search_probes; ++probe) {
        const Pixel at = probe_near(situation, random, search_reach_px);
        const auto tiles = situation.world.breakable_tiles_near({at.x, at.y, 64, 64});
        if (tiles.empty()) continue;
        const Rect shape = situation.world.tile_at(tiles[0])->shape.area();
        goal.point = to_vec(level.cell_corner(level.layers[tiles[0].layer], tiles[0].cell) +
                            Pixel{shape.x + shape.width / 2, shape.y + shape.height / 2});
        return true;
    }
    return false;
}

bool find_ground_to_quarry(Goal& goal, const Situation& situation, Random& random) {
    const Mask& terrain = situation.world.terrain();
    for (int probe = 0; probe < search_probes; ++probe) {
        Pixel at = probe_near(situation, random, search_reach_px / 2);
        if (!terrain.at(at)) continue;
        for (int rise = 0; rise < 16 && terrain.at(at - Pixel{0, 8}); ++rise) at.y -= 8;
        goal.point = to_vec(at);
        const int reach_px = situation.settings.terrain.click_reach;
        goal.distance_px = static_cast<float>(reach_px > 0 ? std::min(reach_px, 160) : 160);
        return true;
    }
    return false;
}

bool find_seesaw_to_ride(Goal& goal, const Situation& situation, Random& random) {
    const auto& seesaws = situation.world.level().seesaws;
    const SeesawDefinition* seesaw = any_of_list(seesaws, random);
    if (seesaw == nullptr) return false;
    Rect extent;
    for (const Polygon& part : seesaw->shape.parts) extent = enclosing(extent, bounds_of(part));
    const double along = random.real(0.15, 0.85);
    goal.subject = static_cast<std::uint32_t>(seesaw - seesaws.data());
    goal.point = {static_cast<float>(extent.x + along * extent.width),
                  static_cast<float>(extent.y) - static_cast<float>(situation.settings.character.height) / 2};
    return true;
}

/// A client is sent only these, and a bot on the server must know no more.
bool may_see(const Attribute& attribute, const AttributeSet& set, const Situation& situation) {
    const std::vector<CharacterView>& players = situation.view.characters;
    const auto owner = std::ranges::find(players, set.owner, &CharacterView::name);
    const bool is_mate = owner != players.end() && owner->team != 0 && owner->team == situation.self.team;
    switch (attribute.visibility) {
        case Visibility::all: return true;
        case Visibility::team: return is_mate || set.owner == situation.self.name;
        case Visibility::owner: return set.owner == situation.self.name;
        case Visibility::server: break;
    }
    return false;
}

bool find_subject(Goal& goal, const Situation& situation, Random& random) {
    switch (goal.kind) {
        case GoalKind::hunt:
        case GoalKind::hunt_npc: {
            const View& view = situation.view;
            const std::size_t pick = random.next() % (view.characters.size() + view.npcs.size());
            const bool is_player = pick < view.characters.size();
            goal.kind = is_player ? GoalKind::hunt : GoalKind::hunt_npc;
            goal.subject =
                is_player ? view.characters[pick].slot : view.npcs[pick - view.characters.size()].id;
            return true;
        }
        case GoalKind::slay: {
            const PropView* prop = any_of_list(situation.view.props, random);
            if (prop == nullptr || prop->kind != PropClass::enemy || prop->user_kind != 0) return false;
            goal.subject = prop->id;
            return true;
        }
        case GoalKind::demolish: return find_tile_to_demolish(goal, situation, random);
        case GoalKind::quarry: return find_ground_to_quarry(goal, situation, random);
        case GoalKind::ride: return find_seesaw_to_ride(goal, situation, random);
        case GoalKind::order:
        case GoalKind::wander: break;
    }
    return false;
}

}  // namespace

Goal choose_goal(const Situation& situation, Random& random) {
    using enum GoalKind;
    constexpr std::array kinds{hunt,     hunt,   hunt,   slay, demolish, demolish,
                               demolish, quarry, quarry, ride, ride};
    Goal goal;
    goal.expires = situation.view.tick + ticks_in(random.real(3, 7));
    for (int attempt = 0; attempt < goal_tries; ++attempt) {
        goal.kind = kinds[random.integer(0, kinds.size() - 1)];
        goal.distance_px = static_cast<float>(random.real(110, 260));
        if (find_subject(goal, situation, random) && place_of(goal, situation)) return goal;
    }
    const Rect bounds = situation.world.level().bounds;
    goal.kind = wander;
    goal.point = {static_cast<float>(bounds.x + random.real(0.1, 0.9) * bounds.width),
                  situation.position().y};
    return goal;
}

std::optional<Vec2> place_of(const Goal& goal, const Situation& situation) {
    const View& view = situation.view;
    switch (goal.kind) {
        case GoalKind::hunt: {
            const auto rival = std::ranges::find(view.characters, goal.subject, &CharacterView::slot);
            if (rival == view.characters.end() || !situation.is_rival(*rival)) return std::nullopt;
            return to_vec(rival->state.centre);
        }
        case GoalKind::hunt_npc: {
            const auto rival = std::ranges::find(view.npcs, goal.subject, &CharacterView::id);
            if (rival == view.npcs.end() || !situation.is_rival(*rival)) return std::nullopt;
            return to_vec(rival->state.centre);
        }
        case GoalKind::slay: {
            const auto enemy = std::ranges::find(view.props, goal.subject, &PropView::id);
            if (enemy == view.props.end()) return std::nullopt;
            return enemy->pose.position();
        }
        case GoalKind::ride:
            if (goal.subject >= view.seesaws.size()) return std::nullopt;
            return view.seesaws[goal.subject].pose.frame().to_world(goal.point);
        case GoalKind::demolish: {
            const Pixel at = rounded(goal.point);
            if (situation.world.breakable_tiles_near(Rect{at.x, at.y, 1, 1}.grown(40)).empty()) {
                return std::nullopt;
            }
            break;
        }
        case GoalKind::order: return ordered_place(situation);
        case GoalKind::quarry:
        case GoalKind::wander: break;
    }
    return goal.point;
}

std::optional<Vec2> ordered_place(const Situation& situation) {
    const AttributeSet* attributes = situation.view.attributes.find(situation.self.name);
    if (attributes == nullptr) return std::nullopt;
    const auto coordinate = [&](const std::string& key) -> std::optional<float> {
        const auto found = attributes->values.find(key);
        if (found == attributes->values.end() || !may_see(found->second, *attributes, situation))
            return std::nullopt;
        const auto* number = std::get_if<double>(&found->second.value);
        if (number != nullptr && std::abs(*number) <= max_coordinate_px) return static_cast<float>(*number);
        return std::nullopt;
    };
    const std::optional<float> x = coordinate("goal_x");
    const std::optional<float> y = coordinate("goal_y");
    return x && y ? std::optional(Vec2{*x, *y}) : std::nullopt;
}

std::optional<Vec2> nearest_rival(const Situation& situation) {
    std::optional<Vec2> nearest;
    float nearest_px = search_reach_px;
    for_each_character(situation.view, [&](const CharacterView& other) {
        const float distance_px = length(to_vec(other.state.centre) - situation.position());
        if (!situation.is_rival(other) || distance_px >= nearest_px) return;
        nearest = to_vec(other.state.centre);
        nearest_px = distance_px;
    });
    return nearest;
}

}  // namespace rubble
