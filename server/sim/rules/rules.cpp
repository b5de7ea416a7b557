#include "server/sim/rules/rules.h"

#include <utility>

#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

namespace rubble {

Rules::Rules(const Script& source, RulesHost& host, Random& random)
    : source_(source), host_(host), random_(random) {
    load();
    check_required_modules(source.source, source.modules);
}

ScriptApi Rules::api() {
    ScriptApi offered{.table = "rubble", .hooks = hook_names};
    offered.print = [this](ScriptCall& call, std::string_view line) {
        send_message(host_.context<RoundContext>().events, call, line, {});
    };
    const auto offer = [&](std::span<const RulesFunction> functions) {
        for (const RulesFunction& function : functions) {
            offered.functions.push_back(
                {function.name, [this, &function](ScriptCall& call) { return function.body(host_, call); }});
        }
    };
    offer(world_functions());
    offer(actor_functions());
    offered.functions.push_back({"players", [this](ScriptCall& /*call*/) { return known_players(); }});
    offer(reading_functions());
    offer(match_functions());

    const std::size_t released = offered.functions.size();
    offer(attribute_functions());
    offer(output_functions());
    offer(level_functions());
    offer(player_functions());
    offer(entity_functions());
    offered.extension = {offered.functions.size() - released, &source_.modules};
    return offered;
}

ScriptList Rules::known_players() const {
    const ReadingContext now = scene();
    ScriptList list;
    for (const Character& character : now.characters) {
        if (knows(character.name)) list.emplace_back(player_record(now, character));
    }
    return list;
}

bool Rules::is_present(const std::string& player) const {
    const std::span<const Character> characters = scene().characters;
    return find_character(characters, player) != nullptr;
}

void Rules::note(const Event& event, EntityId prop) {
    if (script_ || scene().round.number != round_number_) untold_.emplace_back(event, prop);
}

void Rules::run_phase(const std::function<void()>& phase) {
    if (failure_) fail(*failure_);
    try {
        if (scene().round.number != round_number_) start_round();
        if (!script_) return;
        tell_events();
        phase();
        tell_events();
    } catch (const ScriptError& error) {
        fail(failure_.value_or(error));
    }
}

void Rules::before_commands() {
    tracebacks_.clear();
    if (script_) script_->begin_tick();
}

void Rules::after_commands() {
    run_phase([&] {
        tell_commands();
        tell_inputs();
    });
    limit_waiting_commands();
}

void Rules::after_moves() {
    run_phase([&] {
        const auto spend = [&](std::int64_t steps) { script_->spend(steps); };
        if (defines(Hook::enter) || defines(Hook::exit)) tell_visits(zone_visits(scene(), spend));
        tell_events();
        if (defines(Hook::touch) || defines(Hook::untouch))
            tell_touches(find_touches(scene().bodies, scene().props, scene().characters, spend));
        tell_events();
        call(Hook::tick, {scene().tick});
    });
}

void Rules::after_round() {
    run_phase([] {});
    forget_the_gone();
}

void Rules::forget_the_gone() {
    const ReadingContext now = scene();
    attributes().erase_if([&](const Target& target) {
        return std::holds_alternative<EntityId>(target) && !exists(now, target);
    });
}

void Rules::load() {
    script_ = std::make_unique<Sandbox>(source_.name, source_.source, api(), random_);
}

void Rules::start_round() {
    round_number_ = scene().round.number;
    visits_.clear();
    touches_.clear();
    attributes().erase_if([](const Target& target) { return std::holds_alternative<EntityId>(target); });
    if (!script_) load();
    const bool is_fresh = !std::exchange(has_run_, true);
    if (is_fresh) script_->run_main_chunk();
    call(Hook::start, {round_number_});
    if (!is_fresh) return;
    for (const Character& character : scene().characters) tell_joined(character.name);
}

void Rules::fail(const ScriptError& error) {
    script_.reset();
    has_run_ = false;
    untold_.clear();
    known_inputs_.clear();
    const auto round = host_.context<RoundContext>();
    round.values.clear();
    attributes().erase_if([](const Target& /*any*/) { return true; });
    round.events.report({.type = EventType::script_error, .text = public_text(error.what())});
    tracebacks_.push_back(error.traceback());
    end_round(round, {});
    failure_.reset();
}

void Rules::tell_events() {
    while (!untold_.empty()) {
        const auto [event, prop] = std::move(untold_.front());
        untold_.pop_front();
        tell(event, prop);
    }
}

void Rules::tell(const Event& event, EntityId prop) {
    const std::string& player = event.player;
    switch (event.type) {
        case EventType::joined: return tell_joined(player);
        case EventType::left: return tell_left(player);
        case EventType::spawned:
            if (knows(player) && is_present(player)) call(Hook::spawn, {player});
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
    if (is_present(player) && known_inputs_.try_emplace(player).second) call(Hook::join, {player});
}

void Rules::tell_left(const std::string& player) {
    if (!knows(player)) return;
    std::set<ZoneVisit> remaining = visits_;
    std::erase_if(remaining, [&](const ZoneVisit& visit) { return visit.player == player; });
    tell_visits(std::move(remaining));
    std::set<Touch> untouched = touches_;
    std::erase_if(untouched, [&](const Touch& touch) { return touch.player == player; });
    tell_touches(std::move(untouched));
    known_inputs_.erase(player);
    call(Hook::leave, {player});
    attributes().erase(player);
    attributes().disown(player);
}

void Rules::tell_inputs() {
    for (const Character& character : scene().characters) {
        const Input previous = std::exchange(known_inputs_.at(character.name), character.input);
        if (previous == character.input || !defines(Hook::input)) continue;
        call(Hook::input,
             {character.name, input_record(scene(), character.input), input_record(scene(), previous)});
    }
}

void Rules::tell_visits(std::set<ZoneVisit> visits) {
    const std::set<ZoneVisit> before = std::exchange(visits_, std::move(visits));
    for (const ZoneVisit& visit : before) {
        if (!visits_.contains(visit)) call(Hook::exit, {visit_record(scene().world.level(), visit)});
    }
    for (const ZoneVisit& visit : visits_) {
        if (!before.contains(visit)) call(Hook::enter, {visit_record(scene().world.level(), visit)});
    }
}

void Rules::tell_touches(std::set<Touch> touches) {
    const std::set<Touch> before = std::exchange(touches_, std::move(touches));
    for (const Touch& touch : before) {
        if (!touches_.contains(touch)) call(Hook::untouch, {touch.id, touched_target(touch)});
    }
    for (auto touch = touches_.begin(); touch != touches_.end();) {
        const Target other = touch->other != 0 ? Target(touch->other) : touch->player;
        if (before.contains(*touch)) {
            ++touch;
        } else if (body_of(scene(), touch->id) == nullptr || body_of(scene(), other) == nullptr) {
            // Of two who reach a pick-up together, only the first gets it.
            touch = touches_.erase(touch);
        } else {
            call(Hook::touch, {touch->id, touched_target(*touch)});
            ++touch;
        }
    }
}

}  // namespace rubble
