#include "client/core/own_shots.h"

#include <algorithm>
#include <cmath>

#include "common/world/build.h"
#include "common/world/flight.h"
#include "common/world/ground_ray.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

/// A predicted shot flies at this share of its true speed, until the picture has caught up with it.
constexpr double handover_pace = 0.75;
constexpr double shot_error_half_life_ticks = 3;
/// Bodies are looked for this often along a tick's way. Only the ground needs every pixel.
constexpr float body_probe_px = 4;
constexpr float longest_beam_px = 4'000;
/// Far above the ids that a server reaches.
constexpr std::uint32_t first_predicted_id = 0xC000'0000;

std::optional<float> share_to_body(std::span<const Obstacle> obstacles, std::span<const Rect> targets,
                                   Vec2 from, Vec2 way) {
    const int probes = 1 + static_cast<int>(length(way) / body_probe_px);
    for (int probe = 1; probe <= probes; ++probe) {
        const float share = static_cast<float>(probe) / static_cast<float>(probes);
        const Pixel at = pixel_at(from + way * share);
        const auto holds = [&](const Obstacle& obstacle) {
            return obstacle.bounds.contains(at) && obstacle.overlaps({at.x, at.y, 1, 1});
        };
        if (std::ranges::any_of(obstacles, holds) ||
            std::ranges::any_of(targets, [&](Rect box) { return box.contains(at); }))
            return share;
    }
    return std::nullopt;
}

}  // namespace

OwnShots::Volley OwnShots::launch(const Replica& replica, Slot slot, const Action& action, double now) const {
    const Weapon& weapon = replica.setup().settings.weapons[action.input.weapon];
    Random spread = spread_random(replica.round().number, slot, action.tick);
    Volley volley{.action = action, .time = std::max<double>(now, action.tick - 1)};
    for (int i = 0; i < weapon.count; ++i)
        volley.pellets.push_back(
            {{to_vec(action.from)}, launch_velocity(weapon, degrees_of(action.input.aim), spread)});
    return volley;
}

void OwnShots::fly(const Replica& replica, const Weapon& weapon, Pellet& pellet, std::size_t ticks) const {
    const Mask& blocked = replica.ground().latest().blocked();
    const Vec2 acceleration = acceleration_of(weapon, replica.setup().settings, replica.round().wind);
    while (pellet.path.size() <= ticks && !pellet.has_ended) {
        const Vec2 from = pellet.path.back();
        const Medium medium =
            medium_along(zones_, from, from + pellet.velocity_px_per_s * static_cast<float>(tick_seconds));
        pellet.velocity_px_per_s = velocity_after_tick(pellet.velocity_px_per_s, acceleration, medium);
        const Vec2 way = pellet.velocity_px_per_s * static_cast<float>(tick_seconds);
        const std::optional<GroundHit> hit = first_solid_between(blocked, from, from + way);
        const Vec2 gone = way * (hit ? share_short_of(hit->share, way) : 1);
        const std::optional<float> stop = share_to_body(obstacles_, targets_, from, gone);
        pellet.path.push_back(from + gone * stop.value_or(1));
        if (hit)
            pellet.velocity_px_per_s = rebounded(pellet.velocity_px_per_s, weapon,
                                                 ground_normal(blocked, hit->pixel, way, hit->side));
        pellet.has_ended = stop || (hit && weapon.bounce == 0) || !within_reach(pellet.path.back()) ||
                           is_spent(weapon, pellet.velocity_px_per_s, acceleration, medium) ||
                           (weapon.fuse > 0 && pellet.path.size() > ticks_in(weapon.fuse));
    }
}

void OwnShots::match_with_server(const Replica& replica, Slot slot) {
    for (const Sample* sample : replica.bodies().newest_of(GroupKind::projectiles)) {
        for (const ProjectileView& real : sample->bodies->projectiles) {
            if (real.shooter != slot + 1) continue;
            auto volley = std::ranges::find(volleys_, real.fired_at, &Volley::fired_at);
            if (volley == volleys_.end()) {
                volley = std::ranges::find_if(volleys_, [&](const Volley& one) {
                    return one.fired_at == 0 && real.fired_at - one.action.tick <= action_grace_ticks;
                });
            }
            if (volley == volleys_.end()) continue;
            volley->fired_at = real.fired_at;
            auto pellet = std::ranges::find(volley->pellets, real.id, &Pellet::id);
            if (pellet == volley->pellets.end()) pellet = std::ranges::find(volley->pellets, 0U, &Pellet::id);
            if (pellet == volley->pellets.end()) continue;
            pellet->id = real.id;
            const std::size_t age = sample->tick - volley->action.tick + 1;
            if (age < pellet->path.size())
                pellet->error = to_vec(real.position) * (1.0F / subpixels_per_px) - pellet->path[age];
        }
    }
}

void OwnShots::show(const Replica& replica, Volley& volley, double elapsed_ticks) {
    const Weapon& weapon = replica.setup().settings.weapons[volley.action.input.weapon];
    const double age = volley.time - (volley.action.tick - 1);
    const auto whole = static_cast<std::size_t>(age);
    const auto faded = static_cast<float>(std::exp2(-elapsed_ticks / shot_error_half_life_ticks));
    for (std::uint32_t i = 0; i < volley.pellets.size(); ++i) {
        Pellet& pellet = volley.pellets[i];
        fly(replica, weapon, pellet, whole + 1);
        const std::size_t last = pellet.path.size() - 1;
        // Once the picture passes the predicted impact, stop hiding the server's projectile: it may have
        // flown on.
        if (pellet.has_ended && picture_time_ > volley.action.tick + static_cast<double>(last)) continue;
        if (pellet.id != 0) hidden_ids_.push_back(pellet.id);
        // A shot that may bounce or drill stays drawn at its impact until the server shows how it goes on.
        if (whole >= last && weapon.bounce == 0 && weapon.drill == 0) continue;
        pellet.shown_error = pellet.error + (pellet.shown_error - pellet.error) * faded;
        const std::size_t leg = std::min(whole, last - 1);
        const Vec2 way = pellet.path[leg + 1] - pellet.path[leg];
        const Vec2 at = pellet.path[leg] +
                        way * static_cast<float>(std::min(age - static_cast<double>(leg), 1.0)) +
                        pellet.shown_error;
        shown_.push_back({first_predicted_id | (volley.action.tick * 64 + i), volley.action.input.weapon,
                          rounded(at * subpixels_per_px), aim_of_degrees(atan2_degrees(way.y, way.x))});
    }
}

void OwnShots::add_beams(const Replica& replica, Slot slot, const Action& action,
                         std::deque<Event>& events) const {
    for (const Pellet& pellet : launch(replica, slot, action, 0).pellets) {
        const Vec2 from = pellet.path[0];
        Vec2 way = pellet.velocity_px_per_s * (longest_beam_px / length(pellet.velocity_px_per_s));
        if (const auto hit = first_solid_between(replica.ground().latest().blocked(), from, from + way))
            way = way * hit->share;
        way = way * share_to_body(obstacles_, targets_, from, way).value_or(1);
        events.push_back({.tick = static_cast<Tick>(picture_time_),
                          .type = EventType::beam,
                          .player = replica.name_of(slot),
                          .at = pixel_at(from + way),
                          .text = replica.setup().settings.weapons[action.input.weapon].name,
                          .at2 = pixel_at(from)});
    }
}

void OwnShots::advance(const Replica& replica, Slot slot, EntityId own, const PredictedActions& fired,
                       const std::optional<Action>& coming, double now, std::deque<Event>& events) {
    const double elapsed = replica.time() - std::exchange(picture_time_, replica.time());
    shown_.clear();
    hidden_ids_.clear();
    for (Volley& volley : volleys_) volley.time += elapsed * handover_pace;
    std::erase_if(volleys_, [&](const Volley& volley) {
        const bool is_taken_back =
            volley.action.tick + action_grace_ticks >= picture_time_ &&
            std::ranges::count(fired.actions(), volley.action.tick, &Action::tick) == 0;
        return is_taken_back || volley.time <= picture_time_;
    });
    const bool has_new = !fired.actions().empty() && fired.actions().back().tick > launched_up_to_;
    if (volleys_.empty() && !has_new && !coming) return;

    const Settings& settings = replica.setup().settings;
    const View bodies = replica.bodies().shown(false);
    zones_ = active_zones(*replica.setup().level, bodies.zones);
    obstacles_ = obstacles_in(bodies, replica.ground().shown());
    targets_.clear();
    for (const CharacterView& character : bodies.characters) {
        if (character.alive && character.slot != slot)
            targets_.push_back(character_box(character.state, settings));
    }
    for (const NpcView& npc : bodies.npcs) {
        if (npc.alive && npc.id != own) targets_.push_back(character_box(npc.state, settings));
    }
    for (const Action& action : fired.actions()) {
        if (action.tick <= launched_up_to_) continue;
        launched_up_to_ = action.tick;
        if (settings.weapons[action.input.weapon].hitscan) {
            add_beams(replica, slot, action, events);
        } else {
            volleys_.push_back(launch(replica, slot, action, now));
        }
    }
    match_with_server(replica, slot);
    for (Volley& volley : volleys_) show(replica, volley, elapsed);
    if (coming && !settings.weapons[coming->input.weapon].hitscan) {
        Volley volley = launch(replica, slot, *coming, now);
        show(replica, volley, 0);
    }
}

void OwnShots::apply_to(View& view) const {
    std::erase_if(view.projectiles,
                  [&](const ProjectileView& shot) { return std::ranges::count(hidden_ids_, shot.id) != 0; });
    view.projectiles.insert(view.projectiles.end(), shown_.begin(), shown_.end());
}

}  // namespace rubble
