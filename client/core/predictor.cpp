#include "client/core/predictor.h"

#include <algorithm>
#include <cmath>

#include "common/world/flight.h"
#include "common/world/limits.h"
#include "common/world/movement.h"

namespace rubble {
namespace {

/// In an outage the character stops after this long, and does not run on by itself.
constexpr std::size_t max_predicted_ticks = 90;
constexpr int obstacle_reach_px = 400;

constexpr double error_half_life_s = 0.06;
/// A larger error is a respawn or a move by the rules, and is not smoothed.
constexpr float max_smoothed_error_px = 100;

std::vector<double> seesaw_limits(const MatchSetup& setup) {
    std::vector<double> limits;
    for (const SeesawDefinition& seesaw : setup.level->seesaws) {
        const SeesawSettings settings = with_overrides(setup.settings, seesaw.overrides).seesaw;
        limits.push_back(settings.free ? HUGE_VAL : settings.max_angle);
    }
    return limits;
}

/// Extrapolates a seesaw at its present speed, as far as its limit.
Pose pose_after(const SeesawView& seesaw, Tick ticks, double limit_deg) {
    const double seconds = ticks * tick_seconds;
    const double reach = std::max(limit_deg, std::abs(seesaw.pose.degrees()));
    const double degrees = seesaw.pose.degrees() + seesaw.speed * seconds / angle_steps_per_degree;
    const auto travel = [&](int speed) {
        constexpr int fastest = max_speed_px_per_s * subpixels_per_px;
        return round_to_int(std::clamp(speed, -fastest, fastest) * seconds);
    };
    return {seesaw.pose.x + travel(seesaw.velocity.x), seesaw.pose.y + travel(seesaw.velocity.y),
            Pose::of({}, std::clamp(degrees, -reach, reach)).angle};
}

Edit edit_of(const Action& carve, const Settings& settings) {
    return {EditKind::carve, carve_centre(carve.from, carve.input.target, settings.terrain),
            settings.terrain.click_radius};
}

}  // namespace

std::vector<Obstacle> Predictor::obstacles_at(Tick tick, const Level& level) const {
    std::vector<Obstacle> obstacles = near_;
    for (Obstacle& obstacle : obstacles) {
        const std::size_t index = obstacle.id - 1;
        if (index >= bodies_.seesaws.size()) break;
        const Pose pose =
            pose_after(bodies_.seesaws[index], tick - confirmed_tick_, seesaw_limits_deg_[index]);
        obstacle = place_obstacle(obstacle.id, pose, level.seesaws[index].shape.parts);
    }
    return obstacles;
}

MoveState Predictor::step(const Replica& replica, const MoveState& state, Tick from,
                          const Input& input) const {
    const MatchSetup& setup = replica.setup();
    return move(state, input,
                {setup.settings, replica.ground().latest().blocked(), obstacles_at(from + 1, *setup.level),
                 setup.level.get(), bodies_.zones});
}

bool Predictor::may_act(const Replica& replica) const {
    return replica.setup().settings.network.predict_shots && !states_.back().frozen && !replica.round().over;
}

std::optional<Action> Predictor::shot_by(const Replica& replica, const Input& input) const {
    const std::vector<Weapon>& weapons = replica.setup().settings.weapons;
    Action action{last_tick() + 1, states_.back().centre, input};
    if (!confirmed_->may_select(weapons, input.weapon)) action.input.weapon = confirmed_->weapon;
    if (!input.fire || !may_act(replica) || !shots_.allows(action.tick) ||
        !confirmed_->may_select(weapons, action.input.weapon))
        return std::nullopt;
    action.reload_ticks = ticks_in(weapons[action.input.weapon].reload);
    return action;
}

std::optional<Action> Predictor::carve_by(const Replica& replica, const Input& input) const {
    const TerrainSettings& terrain = replica.setup().settings.terrain;
    const Action action{last_tick() + 1, states_.back().centre, input, ticks_in(terrain.click_reload)};
    return input.carve && terrain.click_radius != 0 && may_act(replica) && carves_.allows(action.tick)
               ? std::optional(action)
               : std::nullopt;
}

void Predictor::lay_carves(Replica& replica, Tick tick) {
    for (const Action& action : carves_.actions()) {
        if (action.tick > laid_up_to_ && action.tick <= tick)
            overlay_.lay(edit_of(action, replica.setup().settings), replica.ground().borrow_latest());
    }
    laid_up_to_ = tick;
}

void Predictor::lift_carves(Replica& replica) {
    overlay_.lift(replica.ground().borrow_latest());
    laid_up_to_ = 0;
}

void Predictor::replay_inputs(Replica& replica, const InputLog& inputs) {
    for (Tick tick = last_tick(); tick < inputs.next_tick() && states_.size() <= max_predicted_ticks;
         ++tick) {
        const Input input = inputs.at(tick);
        if (tick >= acted_up_to_) {
            if (const std::optional<Action> shot = shot_by(replica, input)) shots_.add(*shot);
            if (const std::optional<Action> carve = carve_by(replica, input)) carves_.add(*carve);
            acted_up_to_ = tick + 1;
        }
        lay_carves(replica, tick);
        states_.push_back(step(replica, states_.back(), tick, input));
    }
}

void Predictor::rebase(const Replica& replica, const CharacterView& confirmed, Tick tick) {
    confirmed_ = confirmed;
    confirmed_tick_ = tick;
    states_ = {confirmed.state};
    if (seesaw_limits_deg_.empty()) seesaw_limits_deg_ = seesaw_limits(replica.setup());
    bodies_ = replica.bodies().newest_obstacles();
    near_ = obstacles_in(bodies_, replica.ground().latest());
    const Rect reach =
        Rect{confirmed.state.centre.x, confirmed.state.centre.y, 1, 1}.grown(obstacle_reach_px);
    std::erase_if(near_, [&](const Obstacle& obstacle) { return !overlap(obstacle.bounds, reach); });
}

Vec2 Predictor::rider_offset(const Replica& replica, const MoveState& state, Tick tick) const {
    if (const auto pose = state.mounted ? replica.bodies().shown_pose(state.support) : std::nullopt)
        return pose->frame().to_world(to_vec(state.anchor) * (1.0F / subpixels_per_px)) -
               to_vec(state.centre);
    const std::size_t index = state.support - 1;
    if (index >= bodies_.seesaws.size()) return {};
    const Frame predicted =
        pose_after(bodies_.seesaws[index], tick - confirmed_tick_, seesaw_limits_deg_[index]).frame();
    const Vec2 centre = to_vec(state.centre);
    return replica.bodies().shown_seesaw(index).frame().to_world(predicted.to_local(centre)) - centre;
}

void Predictor::advance(Replica& replica, Slot slot, const InputLog& inputs, Instant now,
                        PredictionCounts& counts, std::deque<Event>& events) {
    const Sample* sample = replica.bodies().newest(group_of(GroupKind::characters, slot));
    if (sample == nullptr) return;
    const auto own = std::ranges::find(sample->bodies->characters, slot, &CharacterView::slot);
    if (own == sample->bodies->characters.end()) return;
    const auto fade =
        static_cast<float>(std::exp2(-to_seconds(now - std::exchange(shown_at_, now)) / error_half_life_s));
    error_ = error_ * fade;
    released_error_ = released_error_ * fade;
    input_ = inputs.upcoming();
    reconcile(replica, *own, sample->tick, inputs, counts);
    lift_carves(replica);
    show_actions(replica, slot, inputs, events);
}

void Predictor::show_actions(Replica& replica, Slot slot, const InputLog& inputs, std::deque<Event>& events) {
    // Older actions are dropped, since the picture has reached the server's versions of them.
    const auto shown_tick = static_cast<Tick>(replica.time());
    const Tick oldest = shown_tick - std::min(shown_tick, action_grace_ticks);
    shots_.forget_before(oldest);
    carves_.forget_before(oldest);
    const bool is_present = confirmed_->alive && last_tick() == inputs.next_tick();
    std::vector<Edit> carves;
    for (const Action& action : carves_.actions())
        carves.push_back(edit_of(action, replica.setup().settings));
    if (const auto coming = is_present ? carve_by(replica, input_) : std::nullopt)
        carves.push_back(edit_of(*coming, replica.setup().settings));
    replica.ground().show_predicted(std::move(carves));
    own_shots_.advance(replica, slot, confirmed_->id, shots_,
                       is_present ? shot_by(replica, input_) : std::nullopt, last_tick() + inputs.fraction(),
                       events);
}

bool Predictor::has_shown(const Event& event, const std::string& name) const {
    return event.type == EventType::beam && event.player == name &&
           std::ranges::any_of(shots_.actions(), [&](const Action& action) {
               return event.tick - action.tick <= action_grace_ticks;
           });
}

std::optional<Vec2> Predictor::hand_over(const Replica& replica, EntityId next, Tick tick) {
    shots_.hand_over(tick);
    carves_.hand_over(tick);
    std::optional<Vec2> next_place;
    Vec2 error;
    for_each_character(replica.bodies().shown(false), [&](const CharacterView& character) {
        if (!character.alive) return;
        const Vec2 centre = to_vec(character.state.centre);
        if (character.id == next) next_place = centre + (next == released_ ? released_error_ : Vec2());
        if (character.id == confirmed_->id && confirmed_->alive) error = place_ - centre;
    });
    released_ = confirmed_->id;
    released_error_ = length(error) <= max_smoothed_error_px ? error : Vec2();
    return next_place;
}

void Predictor::reconcile(Replica& replica, const CharacterView& own, Tick confirmed_at,
                          const InputLog& inputs, PredictionCounts& counts) {
    // Whatever would make the picture jump goes into the error, which then fades.
    const auto seated = [&] { return rider_offset(replica, states_.back(), last_tick()); };
    const bool is_handed_over = confirmed_ && confirmed_at > confirmed_tick_ && own.id != confirmed_->id;
    const bool continuous = confirmed_ && confirmed_->alive && !is_handed_over;
    if (continuous) {
        const EntityId support = states_.back().support;
        const Vec2 before = seated();
        replay_inputs(replica, inputs);
        if (states_.back().support != support) error_ = error_ + before - seated();
    }
    if (!confirmed_ || confirmed_at > confirmed_tick_) {
        std::optional<Vec2> drawn_at;
        if (continuous) drawn_at = to_vec(states_.back().centre) + seated() + error_;
        if (is_handed_over) drawn_at = hand_over(replica, own.id, confirmed_at);
        const Tick since = confirmed_at - confirmed_tick_;
        const std::deque<MoveState> predicted = std::move(states_);
        lift_carves(replica);
        shots_.confirm(confirmed_at, own.may_fire_at);
        carves_.confirm(confirmed_at, own.may_carve_at);
        rebase(replica, own, confirmed_at);
        if (own.alive) replay_inputs(replica, inputs);
        if (continuous && own.alive) {
            const bool held =
                since < predicted.size() &&
                std::mismatch(predicted.begin() + since, predicted.end(), states_.begin(), states_.end())
                        .first == predicted.end();
            counts.predicted_ticks += since;
            counts.corrected_ticks += held ? 0 : since;
        }
        error_ = drawn_at && own.alive ? *drawn_at - to_vec(states_.back().centre) - seated() : Vec2();
        if (length(error_) > max_smoothed_error_px) error_ = {};
    }
    place_ = to_vec(states_.back().centre) + seated() + error_;
    if (confirmed_->alive && last_tick() == inputs.next_tick()) {
        lay_carves(replica, last_tick());
        place_ = place_ + next_stride(replica) * static_cast<float>(inputs.fraction());
    }
}

Vec2 Predictor::next_stride(const Replica& replica) const {
    const MoveState& state = states_.back();
    const MoveState next = step(replica, state, last_tick(), input_);
    const Vec2 stride = to_vec(next.centre - state.centre);
    if (next.support != state.support) return stride;
    return stride + rider_offset(replica, next, last_tick() + 1) - rider_offset(replica, state, last_tick());
}

void Predictor::show_hand_over(View& view, const CharacterView& shown_own) const {
    const bool is_ahead = shown_own.id != confirmed_->id;
    if (is_ahead && !shown_own.is_bodiless &&
        std::ranges::count(view.npcs, shown_own.id, &NpcView::id) == 0) {
        NpcView& released = view.npcs.emplace_back(NpcView{shown_own});
        released.name.clear();
        released.slot = 0;
    }
    const auto settle = [&](CharacterView& other) {
        if (other.id == released_) other.state.centre = other.state.centre + rounded(released_error_);
    };
    std::erase_if(view.npcs, [&](const NpcView& npc) { return npc.id == confirmed_->id; });
    for (NpcView& npc : view.npcs) settle(npc);
    for (CharacterView& other : view.characters) {
        if (other.slot == confirmed_->slot || other.id == 0) continue;
        settle(other);
        if (other.id != confirmed_->id) continue;
        other.id = 0;
        other.alive = false;
        other.is_bodiless = true;
    }
}

void Predictor::apply_to(View& view) const {
    own_shots_.apply_to(view);
    if (!confirmed_) return;
    const auto own = std::ranges::find(view.characters, confirmed_->slot, &CharacterView::slot);
    if (own == view.characters.end()) return;
    show_hand_over(view, *own);
    const bool was_shown = own->id == confirmed_->id;
    const Pixel shown_at = own->state.centre;
    std::string name = std::move(own->name);
    *own = *confirmed_;
    own->name = std::move(name);
    if (!own->alive) return;
    own->state = states_.back();
    own->state.centre = rounded(place_);
    for (PropView& prop : view.props) {
        if (!was_shown || prop.carrier != own->slot + 1) continue;
        prop.pose.x += (own->state.centre.x - shown_at.x) * subpixels_per_px;
        prop.pose.y += (own->state.centre.y - shown_at.y) * subpixels_per_px;
    }
    if (own->state.frozen) return;
    if (!own->state.mounted) own->move = input_.move;
    own->aim = input_.aim;
}

}  // namespace rubble
