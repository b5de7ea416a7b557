#include "server/sim/rules/rules.h"

#include <utility>

#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

namespace rubble {
namespace {

ScriptApi rules_api(Stage& stage) {
    ScriptApi api{.table = "rubble", .hooks = hook_names};
    api.print = [&stage](ScriptCall& call, std::string_view line) { send_message(stage, call, line, {}); };
    for (const auto& group : {world_functions(), actor_functions(), reading_functions(), match_functions()}) {
        for (const RulesFunction& function : group) {
            api.functions.push_back({function.name, [&stage, &function](ScriptCall& call) {
                                         return function.body(stage, call);
                                     }});
        }
    }
    return api;
}

}  // namespace

Rules::Rules(Stage& stage) : stage_(stage) {
    load();
}

void Rules::note(const Event& event, BodyId prop) {
    if (script_ || stage_.round.number != round_number_) untold_.emplace_back(event, prop);
}

template <typename Phase>
void Rules::run_phase(Phase phase) {
    try {
        if (stage_.round.number != round_number_) start_round();
        if (!script_) return;
        tell_events();
        phase();
        tell_events();
    } catch (const ScriptError& error) {
        fail(error.what());
    }
}

void Rules::after_commands() {
    if (script_) script_->begin_tick();
    run_phase([&] { tell_inputs(); });
    settle_ground(stage_);
}

void Rules::after_moves() {
    run_phase([&] {
        if (defines(Hook::enter) || defines(Hook::exit))
            tell_visits(zone_visits(stage_, [&](std::int64_t steps) { script_->spend(steps); }));
        tell_events();
        call(Hook::tick, {stage_.tick});
    });
}

void Rules::after_round() {
    run_phase([] {});
}

void Rules::load() {
    const Script& script = *stage_.setup.rules;
    script_ = std::make_unique<Sandbox>(script.name, script.source, rules_api(stage_), stage_.random);
}

void Rules::start_round() {
    round_number_ = stage_.round.number;
    visits_.clear();
    if (!script_) load();
    const bool is_fresh = !std::exchange(has_run_, true);
    if (is_fresh) script_->run_main_chunk();
    call(Hook::start, {round_number_});
    if (!is_fresh) return;
    for (const Character& character : stage_.characters) tell_joined(character.name);
}

void Rules::fail(std::string_view message) {
    script_.reset();
    has_run_ = false;
    untold_.clear();
    known_inputs_.clear();
    stage_.values.clear();
    stage_.report({.type = EventType::script_error, .text = public_text(message)});
    end_round(stage_, {});
}

void Rules::tell_events() {
    while (!untold_.empty()) {
        const auto [event, prop] = std::move(untold_.front());
        untold_.pop_front();
        tell(event, prop);
    }
}

void Rules::tell(const Event& event, BodyId prop) {
    const std::string& player = event.player;
    switch (event.type) {
        case EventType::joined: return tell_joined(player);
        case EventType::left: return tell_left(player);
        case EventType::spawned:
            if (knows(player) && find_character(stage_, player) != nullptr) call(Hook::spawn, {player});
            return;
        case EventType::fired: return call(Hook::fire, {player, event.text});
        case EventType::hit: return call(Hook::hit, {harm_record(event, prop)});
        case EventType::out_of_bounds:
            // A player who falls out has a death of their own.
            if (prop == 0) return;
            [[fallthrough]];
        case EventType::death: return call(Hook::death, {harm_record(event, prop)});
        case EventType::tile_broken: return call(Hook::tile_broken, {event.at.x, event.at.y, event.text});
        case EventType::round_ended: return call(Hook::end, {text_or_nil(event.text)});
        default: return;
    }
}

void Rules::tell_joined(const std::string& player) {
    if (find_character(stage_, player) != nullptr && known_inputs_.try_emplace(player).second)
        call(Hook::join, {player});
}

void Rules::tell_left(const std::string& player) {
    if (!knows(player)) return;
    std::set<ZoneVisit> remaining = visits_;
    std::erase_if(remaining, [&](const ZoneVisit& visit) { return visit.player == player; });
    tell_visits(std::move(remaining));
    known_inputs_.erase(player);
    call(Hook::leave, {player});
}

void Rules::tell_inputs() {
    for (const Character& character : stage_.characters) {
        const Input previous = std::exchange(known_inputs_.at(character.name), character.input);
        if (previous == character.input || !defines(Hook::input)) continue;
        call(Hook::input,
             {character.name, input_record(stage_, character.input), input_record(stage_, previous)});
    }
}

void Rules::tell_visits(std::set<ZoneVisit> visits) {
    const std::set<ZoneVisit> before = std::exchange(visits_, std::move(visits));
    for (const ZoneVisit& visit : before) {
        if (!visits_.contains(visit)) call(Hook::exit, {visit_record(stage_.level(), visit)});
    }
    for (const ZoneVisit& visit : visits_) {
        if (!before.contains(visit)) call(Hook::enter, {visit_record(stage_.level(), visit)});
    }
}

}  // namespace rubble
