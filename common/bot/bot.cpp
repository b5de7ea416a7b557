#include "common/bot/bot.h"

#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include "common/bot/aiming.h"
#include "common/world/fields/input_fields.h"

namespace rubble {
namespace {

constexpr int failed_steps_before_giving_up = 7;
constexpr double aim_error_deg = 2.5;
/// Nearer to a rival than this, no explosive could be used.
constexpr float safe_distance_px = 45;
/// How many places a search for a route may try: for the rules' sake, and for the bot's own whims.
constexpr int ordered_search_places = 1500;
constexpr int idle_search_places = 150;
/// A bot that keeps this near to one place for this long, though it wants to go further, is stuck.
constexpr float stuck_px = 100;
constexpr Tick stuck_ticks = 4 * ticks_per_second;

constexpr Tick hole_check_ticks = 3 * ticks_per_second;
constexpr Tick longest_escape_ticks = 20 * ticks_per_second;

/// Without platforms, ladders or water, heading straight for a place serves as well as a route.
bool has_detours(const MappedSurroundings& surroundings) {
    return !surroundings.level->platforms.area().empty() || !surroundings.known_zones->empty();
}

bool is_piece_near(const Situation& situation, Rect area) {
    const Vec2 half_size = to_vec({area.width, area.height}) * 0.5F;
    return std::ranges::any_of(situation.view.pieces, [&](const PieceView& placed) {
        const auto piece = situation.world.piece(placed.id);
        return piece && piece->overlaps(placed.pose.frame(), to_vec({area.x, area.y}) + half_size, half_size);
    });
}

/// No step leads nearer to a place that is straight under the terrain that it stands on.
bool stands_over(const Situation& situation, Vec2 place) {
    const Rect box = character_box(situation.self.state, situation.settings);
    const Pixel at = pixel_at(place);
    return situation.world.terrain().any(box.moved({0, 1})) && at.y >= box.bottom() &&
           std::abs(at.x - situation.self.state.centre.x) < 2 * box.width;
}

}  // namespace

Input Bot::play(const World& world, const Settings& settings, const View& view, Slot slot) {
    if (!thinks_at(view.tick)) return held_;
    if (view.tick < thought_at_) own_graph_ = {};
    const std::vector<Obstacle> obstacles = obstacles_in(view, world);
    const MappedSurroundings surroundings({settings, world.blocked(), obstacles, &world.level(), view.zones});
    WorkBudget unlimited;
    play({world, settings, view, surroundings, own_graph_, unlimited}, slot);
    const auto self = std::ranges::find(view.characters, slot, &CharacterView::slot);
    if (self != view.characters.end() && self->alive && wants_search())
        search(self->state, surroundings, own_graph_, view.tick, unlimited);
    return held_;
}

Input Bot::play(const BotContext& context, Slot slot) {
    const View& view = context.view;
    if (!thinks_at(view.tick)) return held_;
    const auto self = std::ranges::find(view.characters, slot, &CharacterView::slot);
    const EntityId character = self != view.characters.end() ? self->id : 0;
    if (std::exchange(character_, character) != character || view.tick < thought_at_) {
        next_shot_ = goal_.expires = escapes_until_ = next_hole_check_ = 0;
        waits_since_ = view.tick;
        navigator_ = {};
    }
    thought_at_ = view.tick;
    next_thought_ = view.tick + random_.integer(stride_ticks - 4, stride_ticks);

    held_.move = held_.climb = 0;
    held_.jump = held_.fire = held_.carve = false;
    if (self != view.characters.end() && self->alive && !view.round.over) {
        think({context, *self});
    } else {
        goal_.expires = escapes_until_ = 0;
    }
    return held_;
}

void Bot::search(const MoveState& state, const MappedSurroundings& surroundings, RouteGraph& graph, Tick now,
                 WorkBudget& budget) {
    if (navigator_.search(state, surroundings, graph, now, budget)) next_thought_ = now + 1;
}

void Bot::serialize(Archive& archive) {
    std::uint64_t random = random_.state();
    archive(random);
    random_ = Random(random);
    for (const ViewField<Input>& field : input_fields) {
        std::int32_t control = field.get(held_);
        archive(control);
        field.set(held_, control);
    }
    archive.choice(goal_.kind, GoalKind::order, "a bot's goal");
    archive.within(farthest_place_px, "a bot's place", goal_.point, goal_.distance_px, waits_at_,
                   failed_steps_);
    archive.within(1, "a bot's side", escape_side_);
    archive(goal_.subject, goal_.expires, character_, thought_at_, next_thought_, next_shot_, waits_since_,
            escapes_until_, next_hole_check_);
    navigator_.serialize(archive);
}

std::optional<BotCommand> Bot::answer(const Event& event, std::string_view name) {
    if (event.type != EventType::menu || event.player != name) return std::nullopt;
    const auto menu = nlohmann::json::parse(event.text, nullptr, false);
    const auto choices = menu.find("choices");
    if (choices == menu.end() || !choices->is_array() || choices->empty()) return std::nullopt;
    const nlohmann::json& choice = choices->at(random_.next() % choices->size());
    if (!choice.is_string()) return std::nullopt;
    return BotCommand{event.by, nlohmann::json{{"choice", choice}}.dump()};
}

void Bot::think(const Situation& situation) {
    if (!situation.self.may_select(situation.settings.weapons, held_.weapon))
        held_.weapon = safest_weapon(situation).value_or(situation.self.weapon);
    if (escapes_from_hole(situation)) return;
    if (const std::optional<Vec2> ordered = ordered_place(situation)) return obey(situation, *ordered);
    std::optional<Vec2> place = place_of(goal_, situation);
    if (!place || situation.view.tick >= goal_.expires || failed_steps_ > failed_steps_before_giving_up) {
        goal_ = choose_goal(situation, random_);
        place = place_of(goal_, situation);
        failed_steps_ = 0;
    }
    const Vec2 destination = place.value_or(situation.position());
    const bool aims_at_it = goal_.kind != GoalKind::ride && goal_.kind != GoalKind::wander;
    const bool in_range = aims_at_it && length(destination - situation.position()) < goal_.distance_px;
    const std::optional<Vec2> rival = nearest_rival(situation);
    if (rival && length(*rival - situation.position()) < safe_distance_px && random_.chance(0.7)) {
        const float away_px =
            rival->x < situation.position().x ? 2 * safe_distance_px : -2 * safe_distance_px;
        travel(situation, situation.position() + Vec2{away_px, 0});
    } else if (!in_range && has_detours(situation.surroundings)) {
        navigate(situation, destination, idle_search_places);
    } else {
        travel(situation, in_range ? situation.position() : destination);
    }
    if (held_.fire || situation.view.tick < next_shot_) return;
    attack(situation, aims_at_it ? place : rival);
}

void Bot::obey(const Situation& situation, Vec2 destination) {
    goal_ = {.kind = GoalKind::order};
    navigate(situation, destination, ordered_search_places);
    if (!held_.fire && situation.view.tick >= next_shot_) attack(situation, nearest_rival(situation));
}

void Bot::navigate(const Situation& situation, Vec2 destination, int max_places) {
    const std::optional<Stride> stride = navigator_.steer(situation, destination, max_places);
    if (goal_.kind == GoalKind::order && navigator_.found_no_way(situation.position(), destination) &&
        stands_over(situation, destination)) {
        dig(situation, destination);
        if (held_.carve) return;
    }
    if (is_stuck(situation, destination)) {
        navigator_.replan(situation.view.tick);
        dig(situation, destination);
        if (!held_.fire) break_piece_overhead(situation);
        // Otherwise it may take the same few strides for ever.
        if (random_.chance(0.3)) return travel(situation, destination);
    }
    if (!stride) {
        const bool waits = goal_.kind == GoalKind::order && situation.self.state.grounded &&
                           navigator_.expects_route(situation.view.tick);
        return waits ? hold({}) : travel(situation, destination);
    }
    hold(*stride);
    // A route is only as good as its timing.
    next_thought_ = situation.view.tick + std::min(stride->ticks, stride_ticks);
}

bool Bot::is_stuck(const Situation& situation, Vec2 destination) {
    const Vec2 here = situation.position();
    if (length(here - waits_at_) > stuck_px || length(here - destination) < stuck_px) {
        waits_at_ = here;
        waits_since_ = situation.view.tick;
    }
    return situation.view.tick >= waits_since_ + stuck_ticks;
}

bool Bot::escapes_from_hole(const Situation& situation) {
    const Tick now = situation.view.tick;
    const MoveState& state = situation.self.state;
    if (now >= escapes_until_) {
        if (now < next_hole_check_ || !state.grounded) return false;
        next_hole_check_ = now + hole_check_ticks;
        // Ordered to a place that is near or lower down, it may be just where it should be.
        const std::optional<Vec2> ordered = ordered_place(situation);
        if (ordered && ordered->y > situation.position().y - safe_distance_px) return false;
        const std::optional<bool> is_trapped = is_in_a_hole(situation);
        if (!is_trapped.has_value()) next_hole_check_ = now;
        if (!is_trapped.value_or(false)) return false;
        const Rect bounds = situation.world.level().bounds;
        const float towards_x = ordered ? ordered->x : static_cast<float>(bounds.x + bounds.right()) / 2;
        escape_side_ = towards_x < situation.position().x ? -1 : 1;
        escapes_until_ = now + longest_escape_ticks;
        failed_steps_ = 0;
    }
    const Rect box = character_box(state, situation.settings);
    constexpr int clear_px = 200;
    if (state.grounded && !situation.world.blocked().any(
                              {escape_side_ < 0 ? box.x - clear_px : box.right(), box.y, clear_px, 1})) {
        escapes_until_ = 0;
        return false;
    }
    const std::optional<Stride> stride =
        choose_stride(situation, situation.position() + Vec2{escape_side_ * 80, -80});
    hold(stride.value_or(Stride{}));
    if (stride && state.grounded) failed_steps_ = 0;
    if (!stride && state.grounded) make_way_up(situation);
    return true;
}

/// Digs a ramp by hand. If that gets it nowhere, it builds under its feet, then shoots a way, then turns
/// round.
void Bot::make_way_up(const Situation& situation) {
    constexpr int tries = 3;
    const int stage = failed_steps_++ / tries;
    dig(situation, situation.position() + Vec2{escape_side_ * 1000, -1000});
    if (stage == 0 && (held_.carve || held_.fire)) return;
    const Rect box = character_box(situation.self.state, situation.settings);
    const bool has_headroom = !situation.world.blocked().any(box.moved({0, -2 * box.height}));
    const std::optional<WeaponIndex> builder = building_weapon(situation);
    const std::optional<WeaponIndex> digger = digging_weapon(situation);
    if (stage > 3) {
        escape_side_ = -escape_side_;
        failed_steps_ = 0;
    } else if (builder && has_headroom) {
        fire(*builder, 90);
    } else if (digger && situation.world.terrain().any(box.grown(box.width))) {
        fire(*digger, escape_side_ < 0 ? -145 : -35);
    }
}

void Bot::fire(WeaponIndex weapon, double degrees) {
    held_.fire = true;
    held_.weapon = weapon;
    held_.aim = aim_of_degrees(degrees);
}

void Bot::hold(Stride stride) {
    held_.move = stride.move;
    held_.jump = stride.jump;
    held_.climb = stride.climb;
}

void Bot::travel(const Situation& situation, Vec2 destination) {
    const std::optional<Stride> stride = choose_stride(situation, destination);
    hold(stride.value_or(Stride{}));
    const MoveState& state = situation.self.state;
    if (!state.grounded && std::abs(state.velocity.y) > subpixels_per_px / 4) return;
    failed_steps_ = stride ? 0 : failed_steps_ + 1;
    if (!stride) dig(situation, destination);
}

void Bot::dig(const Situation& situation, Vec2 destination) {
    const Vec2 way = destination - situation.position();
    const float side = way.x < 0 ? -1 : 1;
    const auto radius_px = static_cast<float>(situation.settings.terrain.click_radius);
    const float half_height_px =
        static_cast<float>(character_box(situation.self.state, situation.settings).height) / 2;
    // A disc that only grazes the floor makes a tunnel that can be walked; a higher one makes a ramp.
    const bool goes_down = way.y > (goal_.kind == GoalKind::order ? half_height_px : radius_px);
    const float floor_px = half_height_px + (way.y < -radius_px ? -8.0F : goes_down ? 10.0F : 0.0F);
    const float ahead_px = goes_down ? std::min(std::abs(way.x), radius_px) / 2 : radius_px / 2;
    const Pixel centre = rounded(situation.position() + Vec2{side * ahead_px, floor_px - radius_px});
    const Pixel ahead = rounded(situation.position() + Vec2{side * half_height_px * 1.5F, 0});
    const Rect wall = Rect{ahead.x, ahead.y - 2, 1, 1}.grown(static_cast<int>(half_height_px));
    const bool meets_piece = is_piece_near(situation, wall);
    // The floor is in the way of one who is ordered to a place under it.
    const bool digs_down = goal_.kind == GoalKind::order && goes_down;
    const bool is_walled =
        situation.world.terrain().any(enclosing(wall, wall.moved({0, digs_down ? 10 : 0}))) || meets_piece;
    const std::optional<WeaponIndex> weapon = safest_weapon(situation);
    if (is_walled && is_safe_to_carve(situation, centre)) {
        held_.carve = true;
        held_.target = centre;
    }
    // A piece may be of tiles, which no carve breaks.
    if (weapon && (meets_piece || (!held_.carve && !situation.world.breakable_tiles_near(wall).empty())))
        fire(*weapon, (side < 0 ? 180 : 0) + random_.real(-45, 45));
}

void Bot::break_piece_overhead(const Situation& situation) {
    const Rect box = character_box(situation.self.state, situation.settings);
    const Rect above{box.x, box.y - 3 * box.height, box.width, 3 * box.height};
    if (!is_piece_near(situation, above)) return;
    held_.target = {situation.self.state.centre.x, above.y + random_.integer(0, above.height)};
    held_.carve = true;
    if (const std::optional<WeaponIndex> weapon = safest_weapon(situation))
        fire(*weapon, random_.real(-120, -60));
}

void Bot::attack(const Situation& situation, std::optional<Vec2> target) {
    if (!target) return;
    if (goal_.kind == GoalKind::quarry) {
        if (length(*target - situation.position()) > goal_.distance_px) return;
        held_.target = rounded(*target);
        held_.carve = is_safe_to_carve(situation, held_.target);
        goal_.expires = 0;
        return;
    }
    const std::optional<Shot> shot = choose_shot(situation, *target, random_);
    if (!shot) {
        goal_.distance_px = std::max(goal_.distance_px * 0.8F, 40.0F);
        return;
    }
    fire(shot->weapon, shot->degrees + random_.real(-aim_error_deg, aim_error_deg));
    const double pause_s = random_.real(0.3, 1.2);
    next_shot_ = situation.view.tick + ticks_in(situation.settings.weapons[shot->weapon].reload + pause_s);
}

}  // namespace rubble
