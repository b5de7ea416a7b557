#include "server/sim/rules/rules.h"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/world/arguments.h"
#include "server/script/script_limits.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/destruction.h"
#include "server/sim/rules/documents.h"
#include "server/sim/rules/records.h"

namespace rubble {
namespace {

/// However many commands arrive together, the tick's other hooks keep this much.
constexpr std::int64_t steps_spared_by_commands = max_script_steps_per_tick / 2;
constexpr std::int64_t steps_per_command = 40;
constexpr std::int64_t ticks_of_steps_for_generating = 200;
/// Past this many, commands wait no longer.
constexpr std::size_t max_pending_commands = 8'192;
/// Steps are renewed after an overrun, so without this, hooks that keep causing each other would never stop.
constexpr int max_overruns_per_hook = 4;
/// Every client is sent each of them.
constexpr int max_public_errors_per_tick = 16;

bool has_hook(EventType type) {
    using enum EventType;
    constexpr std::array types{joined, left,        spawned,     fired,     hit,       out_of_bounds,
                               death,  tile_broken, round_ended, explosion, collapsed, strained};
    return std::ranges::find(types, type) != types.end();
}

ScriptList touch_arguments(const Touch& touch) {
    return {touch.id, touched_target(touch), id_or_nil(touch.character)};
}

/// Those that go on, less the meetings of one player.
template <typename Meeting>
std::vector<Sensed<Meeting>> lasting_meetings(const std::vector<Meeting>& meetings,
                                              const std::string& leaver) {
    std::vector<Sensed<Meeting>> kept;
    for (const Meeting& meeting : meetings) {
        if (meeting.player != leaver) kept.push_back({meeting});
    }
    return kept;
}

/// Makes `current` what was sensed and is not over. It calls `end` for each meeting that has ended, and then
/// `begin` for each new one in the order of time. One that `begin` refuses is forgotten.
template <typename Meeting, typename Begin, typename End>
void update_meetings(std::vector<Meeting>& current, std::vector<Sensed<Meeting>> sensed, Begin begin,
                     End end) {
    const std::vector<Meeting> before = std::exchange(current, {});
    for (const Sensed<Meeting>& each : sensed) {
        if (!each.is_over) current.push_back(each.meeting);
    }
    const auto holds = [](const std::vector<Meeting>& sorted, const Meeting& meeting) {
        return std::binary_search(sorted.begin(), sorted.end(), meeting);
    };
    for (const Meeting& meeting : before) {
        if (!holds(current, meeting)) end(meeting);
    }
    std::erase_if(sensed, [&](const Sensed<Meeting>& each) { return holds(before, each.meeting); });
    std::stable_sort(sensed.begin(), sensed.end(),
                     [](const auto& a, const auto& b) { return a.share < b.share; });
    std::vector<Meeting> refused;
    for (const Sensed<Meeting>& each : sensed) {
        if (!begin(each.meeting)) {
            refused.push_back(each.meeting);
        } else if (each.is_over) {
            end(each.meeting);
        }
    }
    std::sort(refused.begin(), refused.end());
    std::erase_if(current, [&](const Meeting& meeting) { return holds(refused, meeting); });
}

}  // namespace

void chat(EventLog& events, std::span<const Player> players, const PlayerCommand& command) {
    if (command.name != "say") return;
    const auto args = nlohmann::json::parse(command.args, nullptr, false);
    if (!args.contains("text") || !args["text"].is_string()) return;
    const std::string_view text = trimmed(args["text"].get_ref<const std::string&>());
    // The speaker's own client answers "/help".
    if (text.empty() || text == "/t" || text == "/help") return;
    if (!text.starts_with("/t "))
        return events.report({.type = EventType::chat, .player = command.player, .text = public_text(text)});
    const Player* speaker = find_by_name(players, command.player);
    for (const Player& hearer : players) {
        if (speaker == nullptr ||
            (&hearer != speaker && (speaker->team == 0 || hearer.team != speaker->team)))
            continue;
        events.report({.type = EventType::message,
                       .player = hearer.name,
                       .by = command.player,
                       .text = public_text(trimmed(text.substr(3)))});
    }
}

Rules::Rules(const Script& source, RulesHost& host, Random& random)
    : source_(source), host_(host), random_(random), script_(compile()) {
    check_required_modules({source.name, source.source, source.modules});
}

std::unique_ptr<Sandbox> Rules::compile() {
    ScriptApi api{.table = "rubble", .hooks = hook_names};
    api.print = [this](ScriptCall& call, std::string_view line) {
        send_message(host_.context<RoundContext>().events, call, line, {});
    };
    api.functions.push_back({"players", [this](ScriptCall& /*call*/) { return announced_players(); }});
    api.functions.push_back({"steps_left", [](ScriptCall& call) { return call.steps_left(); }});
    api.functions.push_back(
        {"after", [this](ScriptCall& call) { return timers_.start(call, scene().tick, false); }});
    api.functions.push_back(
        {"every", [this](ScriptCall& call) { return timers_.start(call, scene().tick, true); }});
    api.functions.push_back({"cancel", [this](ScriptCall& call) { return timers_.cancel(call); }});
    for (const auto functions :
         {world_functions(), actor_functions(), reading_functions(), match_functions(), attribute_functions(),
          output_functions(), level_functions(), destruction_functions(), player_functions(),
          character_functions(), bot_functions(), entity_functions(), zone_functions(), cue_functions()}) {
        for (const RulesFunction& function : functions) {
            api.functions.push_back(
                {function.name, [this, &function](ScriptCall& call) { return function.body(host_, call); }});
        }
    }
    return std::make_unique<Sandbox>(ScriptFiles{source_.name, source_.source, source_.modules},
                                     std::move(api), random_);
}

void Rules::profile_into(ScriptProfile& profile) {
    profile_ = &profile;
    script_->profile_into(profile);
}

ScriptList Rules::announced_players() const {
    const ReadingContext now = scene();
    ScriptList list;
    for (const Player& player : now.players) {
        if (is_announced(player.name)) list.emplace_back(player_record(now, player));
    }
    return list;
}

bool Rules::is_present(const std::string& player) const {
    const std::span<const Player> players = scene().players;
    return find_by_name(players, player) != nullptr;
}

// Calling hooks.

bool Rules::attempt(Hook hook, const std::string& sender, const std::function<void()>& work) {
    return attempt(overruns_.at(static_cast<std::size_t>(hook)), sender, work);
}

bool Rules::attempt(int& overruns, const std::string& sender, const std::function<void()>& work) {
    if (overruns == max_overruns_per_hook) return false;
    try {
        work();
        return true;
    } catch (const ScriptError& error) {
        // An overrun in a veto also ends the hook whose call caused it, which will report it.
        if (error.is_overrun() && script_->is_running()) return false;
        if (error.is_overrun()) ++overruns;
        report_error(error.what(), error.traceback(), sender);
        return false;
    }
}

void Rules::call(Hook hook, const ScriptList& values) {
    attempt(hook, {}, [&] { script_->call(static_cast<std::size_t>(hook), values); });
}

ScriptValue Rules::ask(Hook hook, const ScriptList& values, const std::string& sender) {
    ScriptValue answer = false;
    attempt(hook, sender, [&] { answer = script_->ask(static_cast<std::size_t>(hook), values); });
    return answer;
}

void Rules::report_error(std::string_view text, std::string traceback, const std::string& sender) {
    if (sender.empty() && ++public_errors_ > max_public_errors_per_tick) return;
    host_.context<RoundContext>().events.report(
        {.type = EventType::script_error, .player = sender, .text = public_text(text)});
    tracebacks_.push_back(std::move(traceback));
}

// The phases of a step.

void Rules::run_phase(const std::function<void()>& phase) {
    if (stage_ == Stage::before_load) load_world();
    if (stage_ == Stage::before_start || scene().round.number != round_number_) start_round();
    dispatch_events();
    phase();
    dispatch_events();
}

void Rules::before_commands() {
    tracebacks_.clear();
    overruns_ = {};
    public_errors_ = 0;
    script_->begin_tick();
}

void Rules::before_command(const Command& command) {
    const auto* said = std::get_if<PlayerCommand>(&command);
    if (said != nullptr ? is_present(said->player) : std::holds_alternative<Signal>(command))
        pending_commands_.push_back(command);
    const auto* leaving = std::get_if<Leave>(&command);
    if (leaving == nullptr) return;
    const auto is_theirs = [&](const Command& pending) {
        const auto* theirs = std::get_if<PlayerCommand>(&pending);
        return theirs != nullptr && theirs->player == leaving->player;
    };
    // A player's last commands are dispatched while they are still there.
    if (std::ranges::any_of(pending_commands_, is_theirs)) run_phase([&] { dispatch_commands(); });
    std::erase_if(pending_commands_, is_theirs);
}

void Rules::after_commands() {
    run_phase([&] {
        dispatch_commands();
        dispatch_inputs();
    });
}

void Rules::after_arrival(EntityId character, bool has_reached) {
    run_phase([&] { call(Hook::arrive, {character, has_reached}); });
}

void Rules::before_moves() {
    if (watches_zones() || watches_touches()) paths_.begin(scene().bodies);
}

void Rules::after_physics_substep(std::span<b2Contact* const> pressing) {
    if (watches_touches()) paths_.note_collisions(scene().bodies, pressing);
}

void Rules::after_moves() {
    const auto watched = [&](const std::function<void()>& work) {
        paths_.allow_teleports(scene().bodies, work);
    };
    if (!pending_events_.empty()) watched([&] { dispatch_events(); });
    if (watches_zones()) {
        watched([&] {
            dispatch_visits(sense_zones(scene(), paths_));
            dispatch_events();
        });
    }
    if (watches_touches()) dispatch_touches(sense_touches(scene(), paths_));
    paths_.clear();
    run_phase([&] {
        dispatch_timers();
        call(Hook::tick, {scene().tick});
    });
}

void Rules::after_round() {
    run_phase([] {});
    const ReadingContext now = scene();
    attributes().erase_if([&](const Target& target) {
        return std::holds_alternative<EntityId>(target) && !exists(now, target);
    });
    forget_entities_labels(cues(), &now);
    if (const std::optional<std::string> fault = script_->check_state()) report_error(*fault, {});
}

// Starting.

void Rules::restart_script(ByteView lasting) {
    std::unique_ptr<Sandbox> fresh = compile();
    fresh->restore_state(lasting);
    script_ = std::move(fresh);
    if (profile_ != nullptr) script_->profile_into(*profile_);
    timers_ = {};
    stage_ = Stage::before_start;
    announced_.clear();
}

void Rules::run_file() {
    stage_ = Stage::running;
    try {
        script_->run_main_chunk();
    } catch (const ScriptError& error) {
        report_error(error.what(), error.traceback());
    }
}

void Rules::load_world() {
    run_file();
    if (!defines(Hook::load)) {
        // Such rules can learn of the world only through the usual hooks.
        announced_.clear();
        visits_.clear();
        touches_.clear();
        return announce_everyone();
    }
    call(Hook::load, {});
}

/// Nothing falls meanwhile, since a round's supports are found when its ground first settles.
void Rules::generate() {
    GroundState& ground = host_.context<GroundContext>().ground;
    const auto seed = static_cast<std::int64_t>(random_.next() >> 33);
    ground.is_generating = true;
    script_->allow_steps(ticks_of_steps_for_generating * max_script_steps_per_tick);
    call(Hook::generate, {seed});
    script_->allow_steps(max_script_steps_per_tick);
    ground.is_generating = false;
    const auto people = host_.context<CharacterContext>();
    for (Character& character : people.characters) {
        if (character.alive && !character.state.mounted) place(people, character, character.state.centre);
    }
}

void Rules::start_round() {
    round_number_ = scene().round.number;
    visits_.clear();
    touches_.clear();
    attributes().erase_if([](const Target& target) { return std::holds_alternative<EntityId>(target); });
    forget_entities_labels(cues());
    if (script_->is_full()) {
        // Nothing else would free a leak, not even a restart from a checkpoint.
        try {
            restart_script(save_lasting());
        } catch (const InputError& error) {
            report_error(error.what(), {});
        }
    }
    const bool is_fresh = stage_ == Stage::before_start;
    if (is_fresh) run_file();
    if (defines(Hook::generate)) generate();
    call(Hook::start, {round_number_});
    if (is_fresh) announce_everyone();
}

// Events.

void Rules::note(const Event& event, EntityId subject, const EventDetails& details) {
    // A carve is told apart from its `carved` event, since clients get none for a polygon.
    if (has_hook(event.type) || !details.pixels.empty()) pending_events_.push_back({event, subject, details});
    if (event.type == EventType::spawned) paths_.forget(subject);
}

void Rules::dispatch_events() {
    while (!pending_events_.empty()) {
        const PendingEvent pending = std::move(pending_events_.front());
        pending_events_.pop_front();
        dispatch(pending);
    }
}

void Rules::dispatch(const PendingEvent& pending) {
    const auto& [event, subject, details] = pending;
    const Level& level = scene().world.level();
    const std::string& player = event.player;
    switch (event.type) {
        case EventType::joined: return announce(player);
        case EventType::left: return dispatch_leave(player);
        case EventType::spawned:
            if (is_announced(player) && is_present(player)) call(Hook::spawn, {player, subject});
            return;
        case EventType::fired: return call(Hook::fire, {text_or_nil(player), event.text, subject});
        case EventType::hit: return call(Hook::hit, {harm_record(event, subject)});
        case EventType::out_of_bounds:
            // A character that falls out has a death of its own.
            if (!player.empty() || event.character != 0) return;
            [[fallthrough]];
        case EventType::death: return call(Hook::death, {harm_record(event, subject)});
        case EventType::tile_broken:
            if (!defines(Hook::tile_broken)) return;
            return call(Hook::tile_broken,
                        {event.at.x, event.at.y, event.text, broken_tile_record(level, subject, details)});
        case EventType::explosion: return call(Hook::explosion, {explosion_record(event, details)});
        case EventType::carved: return call(Hook::carve, {carve_record(level, event, details)});
        case EventType::collapsed: return call(Hook::collapse, {collapse_record(event, subject)});
        case EventType::strained: return call(Hook::strain, {strain_record(event)});
        case EventType::round_ended: return call(Hook::end, {text_or_nil(event.text)});
        default: return;
    }
}

/// If timers run out of steps as often as a hook may, those that are still due wait for the next tick.
void Rules::dispatch_timers() {
    for (int overruns = 0; overruns < max_overruns_per_hook;) {
        const std::optional<Timer> timer = timers_.take_due(scene().tick);
        if (!timer) return;
        attempt(overruns, {}, [&] { script_->call_kept(timer->id, timer->period == 0); });
        dispatch_events();
    }
}

void Rules::announce(const std::string& player) {
    if (is_present(player) && announced_.try_emplace(player).second) call(Hook::join, {player});
}

void Rules::announce_everyone() {
    for (const Player& player : scene().players) announce(player.name);
}

void Rules::dispatch_leave(const std::string& player) {
    if (is_announced(player)) {
        dispatch_visits(lasting_meetings(visits_, player));
        dispatch_touches(lasting_meetings(touches_, player));
        announced_.erase(player);
        call(Hook::leave, {player});
    }
    attributes().erase(player);
    attributes().disown(player);
    forget_cues_of(cues(), player);
}

// Commands and inputs.

void Rules::dispatch_commands() {
    const auto has_steps = [&] {
        return !script_->has_overrun() && script_->steps_left() > steps_spared_by_commands;
    };
    while (!pending_commands_.empty() && (has_steps() || pending_commands_.size() > max_pending_commands)) {
        const Command command = std::move(pending_commands_.front());
        pending_commands_.pop_front();
        dispatch_command(command);
        dispatch_events();
    }
}

void Rules::dispatch_command(const Command& command) {
    const auto* said = std::get_if<PlayerCommand>(&command);
    const std::string& text = said != nullptr ? said->args : std::get<Signal>(command).args;
    if (text.size() > max_arguments_bytes) return;
    const auto json = nlohmann::json::parse(text, nullptr, false);
    if (!json.is_object()) return;
    if (script_->steps_left() > steps_spared_by_commands)
        script_->spend(steps_per_command + std::ssize(text));
    const ScriptValue args = script_value_of_json(json);
    if (said == nullptr) return call(Hook::signal, {std::get<Signal>(command).name, args});
    // A line of chat whose hook has failed is not shown, since the hook may have meant to keep it from some.
    if (!ask(Hook::command, {said->player, said->name, args}, said->player).is_false())
        chat(host_.context<RoundContext>().events, scene().players, *said);
}

void Rules::dispatch_inputs() {
    for (const Player& player : scene().players) {
        const Input previous = std::exchange(announced_[player.name], player.input);
        if (previous == player.input || !defines(Hook::input)) continue;
        call(Hook::input,
             {player.name, input_record(scene(), player.input), input_record(scene(), previous)});
    }
}

// Zones and touches.

void Rules::dispatch_visits(std::vector<Sensed<ZoneVisit>> sensed) {
    const Level& level = scene().world.level();
    for (Sensed<ZoneVisit>& one : sensed) {
        if (const EntityId added = one.meeting.added_zone(level))
            one.meeting.added_name = name_of_zone(attributes(), added);
    }
    const auto enter = [&](const ZoneVisit& visit) {
        call(Hook::enter, {visit_record(level, visit)});
        return true;
    };
    update_meetings(visits_, std::move(sensed), enter,
                    [&](const ZoneVisit& visit) { call(Hook::exit, {visit_record(level, visit)}); });
}

void Rules::dispatch_touches(std::vector<Sensed<Touch>> sensed) {
    const auto begin = [&](const Touch& touch) {
        // Of two who reach a pick-up together, only the first gets it.
        const EntityId other = touch.other != 0 ? touch.other : touch.character;
        if (body_of(scene(), touch.id) == nullptr || body_of(scene(), other) == nullptr) return false;
        call(Hook::touch, touch_arguments(touch));
        return true;
    };
    update_meetings(touches_, std::move(sensed), begin,
                    [&](const Touch& touch) { call(Hook::untouch, touch_arguments(touch)); });
}

// The hooks that are asked in the middle of a step, before something happens.

Vetoes Rules::vetoes() {
    return {
        .may_fire =
            [this](const CharacterView& shooter, WeaponIndex weapon) {
                return !defines(Hook::before_fire) ||
                       !ask(Hook::before_fire,
                            {text_or_nil(shooter.name), scene().settings.weapons[weapon].name, shooter.id})
                            .is_false();
            },
        .may_carve =
            [this](const CharacterView& digger, Pixel at) {
                return !defines(Hook::before_carve) ||
                       !ask(Hook::before_carve, {text_or_nil(digger.name), at.x, at.y, digger.id}).is_false();
            },
        .filter_hit = [this](const ComingHit& hit) { return filter_hit(hit); }};
}

std::optional<int> Rules::filter_hit(const ComingHit& hit) {
    if (is_filtering_a_hit_ || !defines(Hook::before_hit)) return hit.hit_points;
    ScriptValue answer;
    const auto ask_script = [&] { answer = ask(Hook::before_hit, {coming_hit_record(scene(), hit)}); };
    is_filtering_a_hit_ = true;
    script_->is_running() ? ask_script() : paths_.allow_teleports(scene().bodies, ask_script);
    is_filtering_a_hit_ = false;
    if (answer.is_false()) return std::nullopt;
    const auto* number = std::get_if<double>(&answer.held);
    return number != nullptr ? round_to_int(std::clamp<double>(*number, 0, max_scripted_health))
                             : hit.hit_points;
}

}  // namespace rubble
