#include <algorithm>

#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"
#include "server/sim/rules/rules.h"

// The hooks that are asked in the middle of a step, before something happens.
namespace rubble {

Vetoes Rules::vetoes() {
    return {
        .may_fire =
            [this](const std::string& player, WeaponIndex weapon) {
                return !can_judge(Hook::before_fire) ||
                       !judge(Hook::before_fire, {player, scene().settings.weapons[weapon].name}).is_false();
            },
        .may_carve =
            [this](const std::string& player, Pixel at) {
                return !can_judge(Hook::before_carve) ||
                       !judge(Hook::before_carve, {player, at.x, at.y}).is_false();
            },
        .filter_hit = [this](const ComingHit& hit) { return filter_hit(hit); }};
}

std::optional<int> Rules::filter_hit(const ComingHit& hit) {
    if (is_judging_a_hit_ || !can_judge(Hook::before_hit)) return hit.hit_points;
    is_judging_a_hit_ = true;
    const ScriptValue answer = judge(Hook::before_hit, {coming_hit_record(scene(), hit)});
    is_judging_a_hit_ = false;
    if (answer.is_false()) return std::nullopt;
    const auto* number = std::get_if<double>(&answer.held);
    return number != nullptr ? round_to_int(std::clamp<double>(*number, 0, max_scripted_health))
                             : hit.hit_points;
}

ScriptValue Rules::judge(Hook hook, const ScriptList& values) {
    try {
        return ask(hook, values);
    } catch (const ScriptError& error) {
        failure_ = error;
        return false;
    }
}

}  // namespace rubble
