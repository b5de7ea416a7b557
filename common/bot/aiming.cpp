#include "common/bot/aiming.h"

#include <cmath>

namespace rubble {
namespace {

constexpr float flight_sample_px = 6;
constexpr int max_flight_samples = 300;
constexpr std::size_t max_weapons_tried = 8;
constexpr float close_enough_px = 36;

bool is_in_a_piece(const Situation& situation, Vec2 point) {
    const Rect dot = Rect{0, 0, 1, 1}.moved(pixel_at(point)).grown(1);
    return situation.surroundings.obstacles.any_in(dot, [&](const Obstacle& body) {
        return body.piece && body.piece->holds(body.frame.to_local(point));
    });
}

/// Where a flight first meets the ground or a piece of it, or `target` if it gets there.
Vec2 end_of_flight(const Situation& situation, Vec2 velocity, Vec2 acceleration, Vec2 target) {
    Vec2 at = situation.position();
    for (int sample = 0; sample < max_flight_samples; ++sample) {
        const float seconds = flight_sample_px / std::max(length(velocity), 60.0F);
        at = at + (velocity + acceleration * (seconds / 2)) * seconds;
        velocity = velocity + acceleration * seconds;
        if (length(at - target) <= flight_sample_px) return target;
        if (situation.world.blocked().at(pixel_at(at)) || is_in_a_piece(situation, at)) break;
    }
    return at;
}

bool is_good_impact(const Situation& situation, const Weapon& weapon, Vec2 impact, Vec2 target) {
    const int danger_px = std::max({weapon.blast_radius, weapon.carve_radius, weapon.fill_radius});
    const float margin_px = weapon.bounce > 0 || weapon.fragments > 0 ? 70 : 16;
    if (danger_px > 0 && length(impact - situation.position()) < static_cast<float>(danger_px) + margin_px) {
        return false;
    }
    const Pixel pixel = pixel_at(impact);
    if (situation.world.terrain().at(pixel) || is_in_a_piece(situation, impact)) {
        return length(impact - target) < close_enough_px + static_cast<float>(danger_px + weapon.drill);
    }
    // A breakable tile in the way is worth the shot too.
    return length(impact - target) < close_enough_px ||
           (situation.world.blocked().at(pixel) && !situation.world.solid().at(pixel));
}

/// A weapon that does nothing by itself is left alone: only the rules know what it is for.
bool can_use(const Situation& situation, std::size_t index) {
    const Weapon& weapon = situation.settings.weapons[index];
    return situation.self.may_select(situation.settings.weapons, index) &&
           (weapon.knockback != 0 ||
            std::max({weapon.hit_points, weapon.drill, weapon.carve_radius, weapon.shatter_radius,
                      weapon.fill_radius, weapon.fragments}) > 0);
}

std::optional<WeaponIndex> with_smallest_blast(const Situation& situation,
                                               bool (*is_suitable)(const Weapon&)) {
    const std::vector<Weapon>& weapons = situation.settings.weapons;
    std::optional<WeaponIndex> best;
    for (std::size_t index = 0; index < weapons.size(); ++index) {
        if (!can_use(situation, index) || !is_suitable(weapons[index])) continue;
        if (!best || weapons[index].blast_radius < weapons[*best].blast_radius)
            best = static_cast<WeaponIndex>(index);
    }
    return best;
}

}  // namespace

std::vector<Vec2> firing_solutions(Vec2 offset, double speed_px_per_s, Vec2 acceleration_px_per_s2) {
    // |offset - a t² / 2| = speed × t is a quadratic in t².
    const double a = dot(acceleration_px_per_s2, acceleration_px_per_s2) / 4.0;
    const double b = dot(acceleration_px_per_s2, offset) + speed_px_per_s * speed_px_per_s;
    const double c = dot(offset, offset);
    const double discriminant = b * b - 4 * a * c;
    if (b <= 0 || c == 0 || discriminant < 0) return {};
    const auto velocity_for = [&](double seconds_squared) {
        const auto seconds = static_cast<float>(std::sqrt(seconds_squared));
        return offset * (1 / seconds) - acceleration_px_per_s2 * (seconds / 2);
    };
    const double sum = b + std::sqrt(discriminant);
    if (a == 0) return {velocity_for(2 * c / sum)};
    return {velocity_for(2 * c / sum), velocity_for(sum / (2 * a))};
}

std::optional<WeaponIndex> safest_weapon(const Situation& situation) {
    return with_smallest_blast(situation, [](const Weapon& weapon) { return weapon.fill_radius == 0; });
}

std::optional<WeaponIndex> building_weapon(const Situation& situation) {
    return with_smallest_blast(situation, [](const Weapon& weapon) { return weapon.fill_radius > 0; });
}

std::optional<WeaponIndex> digging_weapon(const Situation& situation) {
    return with_smallest_blast(situation,
                               [](const Weapon& weapon) { return weapon.carve_radius > weapon.fill_radius; });
}

std::optional<Shot> choose_shot(const Situation& situation, Vec2 target, Random& random) {
    const std::vector<Weapon>& weapons = situation.settings.weapons;
    std::vector<std::size_t> allowed;
    for (std::size_t index = 0; index < weapons.size(); ++index) {
        if (can_use(situation, index)) allowed.push_back(index);
    }
    if (allowed.empty()) return std::nullopt;
    const std::size_t first = random.next() % allowed.size();
    // These two would otherwise be chosen too often, since almost any flight suits them.
    const bool may_dig_or_build = random.chance(0.3);
    for (std::size_t i = 0; i < std::min(allowed.size(), max_weapons_tried); ++i) {
        const std::size_t index = allowed[(first + i) % allowed.size()];
        const Weapon& weapon = weapons[index];
        if ((weapon.fill_radius > 0 || weapon.drill > 0) && !may_dig_or_build) continue;
        const Vec2 pull{static_cast<float>(situation.view.round.wind * weapon.wind),
                        static_cast<float>(situation.settings.physics.gravity * weapon.gravity)};
        const Vec2 acceleration = weapon.hitscan ? Vec2{} : pull;
        for (const Vec2 velocity :
             firing_solutions(target - situation.position(), weapon.speed, acceleration)) {
            if (is_good_impact(situation, weapon, end_of_flight(situation, velocity, acceleration, target),
                               target)) {
                return Shot{static_cast<WeaponIndex>(index), atan2_degrees(velocity.y, velocity.x)};
            }
        }
    }
    return std::nullopt;
}

}  // namespace rubble
