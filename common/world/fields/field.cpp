#include "common/world/fields/field.h"

#include "common/core/time.h"
#include "common/world/input.h"
#include "common/world/pose.h"

namespace rubble {

FieldValue user_value(Unit unit, std::int32_t steps, const Settings& settings) {
    const auto index = static_cast<std::uint32_t>(steps);
    switch (unit) {
        case Unit::flag: return steps != 0;
        case Unit::entity: return index == 0 ? FieldValue() : std::int64_t{index};
        case Unit::weapon:
            return index < settings.weapons.size() ? settings.weapons[index].name : FieldValue();
        case Unit::subpixel:
        case Unit::subpixel_per_s: return static_cast<double>(steps) / subpixels_per_px;
        case Unit::subpixel_per_tick: return static_cast<double>(steps) * ticks_per_second / subpixels_per_px;
        case Unit::angle_step:
        case Unit::angle_step_per_s: return static_cast<double>(steps) / angle_steps_per_degree;
        case Unit::aim: return degrees_of(static_cast<Aim>(steps));
        default: return std::int64_t{steps};
    }
}

int wrap_steps(int angle, int turn) {
    return angle - floor_div(angle + turn / 2, turn) * turn;
}

std::int32_t blend_steps(Unit unit, std::int32_t from, std::int32_t to, double fraction) {
    if (unit == Unit::aim) return from + round_to_int(wrap_steps(to - from, 1 << 16) * fraction);
    if (unit != Unit::angle_step) return from + round_to_int((to - from) * fraction);
    constexpr int turn = 360 * angle_steps_per_degree;
    const int turned = round_to_int(wrap_steps(to - from, turn) * fraction);
    return turned == 0 ? from : wrap_steps(from + turned, turn);
}

}  // namespace rubble
