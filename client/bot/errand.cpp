#include "client/bot/errand.h"

#include <array>

#include "common/core/polygon.h"

namespace rubble {
namespace {

constexpr int errand_tries = 8;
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

bool find_tile_to_demolish(Errand& errand, const Situation& situation, Random& random) {
    const Level& level = situation.world.level();
    for (int probe = 0; probe < search_probes; ++probe) {
        const Pixel at = probe_near(situation, random, search_reach_px);
        const auto tiles = situation.world.breakable_tiles_near({at.x, at.y, 64, 64});
        if (tiles.empty()) continue;
        const Rect shape = situation.world.tile_at(tiles[0])->shape.area();
        errand.point = to_vec(level.cell_corner(level.layers[tiles[0].layer], tiles[0].cell) +
                              Pixel{shape.x + shape.width / 2, shape.y + shape.height / 2});
        return true;
    }
    return false;
}

bool find_ground_to_quarry(Errand& errand, const Situation& situation, Random& random) {
    const Mask& terrain = situation.world.terrain();
    for (int probe = 0; probe < search_probes; ++probe) {
        Pixel at = probe_near(situation, random, search_reach_px / 2);
        if (!terrain.at(at)) continue;
        for (int rise = 0; rise < 16 && terrain.at(at - Pixel{0, 8}); ++rise) at.y -= 8;
        errand.point = to_vec(at);
        const int reach_px = situation.settings.terrain.click_reach;
        errand.distance_px = static_cast<float>(reach_px > 0 ? std::min(reach_px, 160) : 160);
        return true;
    }
    return false;
}

bool find_seesaw_to_ride(Errand& errand, const Situation& situation, Random& random) {
    const auto& seesaws = situation.world.level().seesaws;
    const SeesawDefinition* seesaw = any_of_list(seesaws, random);
    if (seesaw == nullptr) return false;
    Rect extent;
    for (const Polygon& part : seesaw->shape.parts) extent = enclosing(extent, bounds_of(part));
    const double along = random.real(0.15, 0.85);
    errand.subject = static_cast<std::uint32_t>(seesaw - seesaws.data());
    errand.point = {
        static_cast<float>(extent.x + along * extent.width),
        static_cast<float>(extent.y) - static_cast<float>(situation.settings.character.height) / 2};
    return true;
}

bool find_subject(Errand& errand, const Situation& situation, Random& random) {
    switch (errand.kind) {
        case ErrandKind::hunt: {
            const CharacterView* other = any_of_list(situation.view.characters, random);
            errand.subject = other->slot;
            return true;
        }
        case ErrandKind::slay: {
            const PropView* prop = any_of_list(situation.view.props, random);
            if (prop == nullptr || prop->kind != PropClass::enemy) return false;
            errand.subject = prop->id;
            return true;
        }
        case ErrandKind::demolish: return find_tile_to_demolish(errand, situation, random);
        case ErrandKind::quarry: return find_ground_to_quarry(errand, situation, random);
        case ErrandKind::ride: return find_seesaw_to_ride(errand, situation, random);
        case ErrandKind::wander: break;
    }
    return false;
}

}  // namespace

Errand choose_errand(const Situation& situation, Random& random) {
    using enum ErrandKind;
    constexpr std::array kinds{hunt,     hunt,   hunt,   slay, demolish, demolish,
                               demolish, quarry, quarry, ride, ride};
    Errand errand;
    errand.expires = situation.view.tick + ticks_in(random.real(3, 7));
    for (int attempt = 0; attempt < errand_tries; ++attempt) {
        errand.kind = kinds[random.integer(0, kinds.size() - 1)];
        errand.distance_px = static_cast<float>(random.real(110, 260));
        if (find_subject(errand, situation, random) && place_of(errand, situation)) return errand;
    }
    const Rect bounds = situation.world.level().bounds;
    errand.kind = wander;
    errand.point = {static_cast<float>(bounds.x + random.real(0.1, 0.9) * bounds.width),
                    situation.position().y};
    return errand;
}

std::optional<Vec2> place_of(const Errand& errand, const Situation& situation) {
    const View& view = situation.view;
    switch (errand.kind) {
        case ErrandKind::hunt: {
            const auto rival = std::ranges::find(view.characters, errand.subject, &CharacterView::slot);
            if (rival == view.characters.end() || !situation.is_rival(*rival)) return std::nullopt;
            return to_vec(rival->state.centre);
        }
        case ErrandKind::slay: {
            const auto enemy = std::ranges::find(view.props, errand.subject, &PropView::id);
            if (enemy == view.props.end()) return std::nullopt;
            return enemy->pose.position();
        }
        case ErrandKind::ride:
            if (errand.subject >= view.seesaws.size()) return std::nullopt;
            return view.seesaws[errand.subject].pose.frame().to_world(errand.point);
        case ErrandKind::demolish: {
            const Pixel at = rounded(errand.point);
            if (situation.world.breakable_tiles_near(Rect{at.x, at.y, 1, 1}.grown(40)).empty()) {
                return std::nullopt;
            }
            break;
        }
        case ErrandKind::quarry:
        case ErrandKind::wander: break;
    }
    return errand.point;
}

std::optional<Vec2> nearest_rival(const Situation& situation) {
    std::optional<Vec2> nearest;
    float nearest_px = search_reach_px;
    for (const CharacterView& other : situation.view.characters) {
        const float distance_px = length(to_vec(other.state.centre) - situation.position());
        if (!situation.is_rival(other) || distance_px >= nearest_px) continue;
        nearest = to_vec(other.state.centre);
        nearest_px = distance_px;
    }
    return nearest;
}

}  // namespace rubble
