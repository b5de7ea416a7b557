#include "client/bot/gunnery.h"

#include <cmath>

namespace rubble {
namespace {

constexpr float flight_sample_px = 6;
constexpr int max_flight_samples = 300;
constexpr std::size_t max_weapons_tried = 8;
constexpr float close_enough_px = 36;

/// Where a flight first meets the static world, or `mark` if it gets there.
Vec2 end_of_flight(const Situation& situation, Vec2 velocity, Vec2 acceleration, Vec2 mark) {
    Vec2 at = situation.position();
    for (int sample = 0; sample < max_flight_samples; ++sample) {
        const float seconds = flight_sample_px / std::max(length(velocity), 60.0F);
        at = at + (velocity + acceleration * (seconds / 2)) * seconds;
        velocity = velocity + acceleration * seconds;
        if (length(at - mark) <= flight_sample_px) return mark;
        if (situation.world.blocked().at(pixel_at(at))) break;
    }
    return at;
}

bool is_good_impact(const Situation& situation, const Weapon& weapon, Vec2 impact, Vec2 mark) {
    const int danger_px = std::max({weapon.blast_radius, weapon.carve_radius, weapon.fill_radius});
    const float margin_px = weapon.bounce > 0 || weapon.fragments > 0 ? 70 : 16;
    if (danger_px > 0 && length(impact - situation.position()) < static_cast<float>(danger_px) + margin_px) {
        return false;
    }
    const Pixel pixel = pixel_at(impact);
    if (situation.world.terrain().at(pixel)) {
        return length(impact - mark) < close_enough_px + static_cast<float>(danger_px + weapon.drill);
    }
    // A breakable tile in the way is worth the shot too.
    return length(impact - mark) < close_enough_px ||
           (situation.world.blocked().at(pixel) && !situation.world.level().solid.at(pixel));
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

std::optional<Shot> choose_shot(const Situation& situation, Vec2 mark, Random& random) {
    const std::vector<Weapon>& weapons = situation.settings.weapons;
    const std::size_t first = random.next() % weapons.size();
    // These two would otherwise be chosen too often, since almost any flight suits them.
    const bool feels_like_earthworks = random.chance(0.3);
    for (std::size_t i = 0; i < std::min(weapons.size(), max_weapons_tried); ++i) {
        const std::size_t index = (first + i) % weapons.size();
        const Weapon& weapon = weapons[index];
        if (!weapon.selectable || ((weapon.fill_radius > 0 || weapon.drill > 0) && !feels_like_earthworks))
            continue;
        const Vec2 acceleration{static_cast<float>(situation.view.round.wind * weapon.wind),
                                static_cast<float>(situation.settings.physics.gravity * weapon.gravity)};
        for (const Vec2 velocity :
             firing_solutions(mark - situation.position(), weapon.speed, acceleration)) {
            if (is_good_impact(situation, weapon, end_of_flight(situation, velocity, acceleration, mark),
                               mark)) {
                return Shot{static_cast<WeaponIndex>(index), atan2_degrees(velocity.y, velocity.x)};
            }
        }
    }
    return std::nullopt;
}

}  // namespace rubble
