#include "client/bot/bot.h"

#include <cmath>

#include "client/bot/footwork.h"
#include "client/bot/gunnery.h"

namespace rubble {
namespace {

constexpr int setbacks_before_giving_up = 7;
constexpr double aim_error_deg = 2.5;
/// Nearer to a rival than this, no explosive could be used.
constexpr float elbow_room_px = 45;

}  // namespace

Input Bot::play(const World& world, const Settings& settings, const View& view, Slot slot) {
    if (!thinks_at(view.tick)) return held_;
    if (view.tick < thought_at_) next_shot_ = goal_.expires = 0;
    thought_at_ = view.tick;
    next_thought_ = view.tick + random_.integer(stride_ticks - 4, stride_ticks);

    held_.move = 0;
    held_.jump = held_.fire = held_.carve = false;
    const auto self = std::ranges::find(view.characters, slot, &CharacterView::slot);
    if (self != view.characters.end() && self->alive && !view.round.over) {
        think({world, settings, view, *self});
    } else {
        goal_.expires = 0;
    }
    return held_;
}

void Bot::think(const Situation& situation) {
    std::optional<Vec2> place = place_of(goal_, situation);
    if (!place || situation.view.tick >= goal_.expires || setbacks_ > setbacks_before_giving_up) {
        goal_ = choose_goal(situation, random_);
        place = place_of(goal_, situation);
        setbacks_ = 0;
    }
    const Vec2 destination = place.value_or(situation.position());
    const bool aims_at_it = goal_.kind != GoalKind::ride && goal_.kind != GoalKind::wander;
    const bool in_range = aims_at_it && length(destination - situation.position()) < goal_.distance_px;
    const std::optional<Vec2> rival = nearest_rival(situation);
    if (rival && length(*rival - situation.position()) < elbow_room_px && random_.chance(0.7)) {
        const float away_px = rival->x < situation.position().x ? 2 * elbow_room_px : -2 * elbow_room_px;
        travel(situation, situation.position() + Vec2{away_px, 0});
    } else {
        travel(situation, in_range ? situation.position() : destination);
    }
    if (held_.fire || situation.view.tick < next_shot_) return;
    attack(situation, aims_at_it ? place : rival);
}

void Bot::travel(const Situation& situation, Vec2 destination) {
    const Stride stride = choose_stride(situation, destination);
    held_.move = stride.move;
    held_.jump = stride.jump;
    if (!situation.self.state.grounded) return;
    setbacks_ = stride.stuck ? setbacks_ + 1 : 0;
    if (stride.stuck) dig(situation, destination);
}

void Bot::dig(const Situation& situation, Vec2 destination) {
    const Vec2 way = destination - situation.position();
    const float side = way.x < 0 ? -1 : 1;
    const auto radius_px = static_cast<float>(situation.settings.terrain.click_radius);
    const float half_height_px = static_cast<float>(situation.settings.character.height) / 2;
    // A disc that only grazes the floor makes a tunnel that can be walked; a higher one makes a ramp.
    const float floor_px = half_height_px + (way.y < -radius_px ? -8.0F : way.y > radius_px ? 10.0F : 0.0F);
    const Pixel centre = rounded(situation.position() + Vec2{side * radius_px / 2, floor_px - radius_px});
    const Pixel ahead = rounded(situation.position() + Vec2{side * half_height_px * 1.5F, 0});
    const Rect wall = Rect{ahead.x, ahead.y - 2, 1, 1}.grown(static_cast<int>(half_height_px));
    if (situation.world.terrain().any(wall) && is_safe_to_carve(situation, centre)) {
        held_.carve = true;
        held_.target = centre;
    } else if (!situation.world.breakable_tiles_near(wall).empty()) {
        held_.fire = true;
        held_.weapon = 0;
        held_.aim = aim_of_degrees((side < 0 ? 180 : 0) + random_.real(-45, 45));
    }
}

void Bot::attack(const Situation& situation, std::optional<Vec2> mark) {
    if (!mark) return;
    if (goal_.kind == GoalKind::quarry) {
        if (length(*mark - situation.position()) > goal_.distance_px) return;
        held_.target = rounded(*mark);
        held_.carve = is_safe_to_carve(situation, held_.target);
        goal_.expires = 0;
        return;
    }
    const std::optional<Shot> shot = choose_shot(situation, *mark, random_);
    if (!shot) {
        goal_.distance_px = std::max(goal_.distance_px * 0.8F, 40.0F);
        return;
    }
    held_.fire = true;
    held_.weapon = shot->weapon;
    held_.aim = aim_of_degrees(shot->degrees + random_.real(-aim_error_deg, aim_error_deg));
    const double pause_s = random_.real(0.3, 1.2);
    next_shot_ = situation.view.tick + ticks_in(situation.settings.weapons[shot->weapon].reload + pause_s);
}

}  // namespace rubble
