#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "common/world/command.h"
#include "common/world/event.h"
#include "common/world/input.h"
#include "common/world/match_setup.h"
#include "server/script/sandbox.h"
#include "server/sim/props/touches.h"
#include "server/sim/rules/hooks.h"
#include "server/sim/rules/zones.h"

namespace rubble {

/// Tells a match's script what happens. Hooks are called between the phases of a step, or where a feature
/// asks its vetoes, so whatever a script changes is in a state to be changed.
class Rules {
public:
    /// Throws InputError if the script does not compile. None of it runs until the first step.
    Rules(const Script& source, RulesHost& host, Random& random);

    /// Keeps an event for the next of the calls below. `prop` is the one that it is about, or 0.
    void note(const Event& event, EntityId prop);

    /// They refer to this object.
    Vetoes vetoes();

    /// Each step calls all of these. An error in the script ends the round, and the next loads it afresh.
    void before_commands();
    void before_command(const Command& command);
    void after_commands();
    void after_moves();
    void after_round();

    /// One for each script_error event since before_commands() last began, in order.
    std::span<const std::string> tracebacks() const { return tracebacks_; }

private:
    /// Whether the script has been told that this player joined, and not yet that they left.
    bool knows(const std::string& player) const { return known_inputs_.contains(player); }
    ReadingContext scene() const { return host_.context<ReadingContext>(); }
    AttributeStore& attributes() const { return host_.context<AttributeContext>().attributes; }
    bool is_present(const std::string& player) const;
    ScriptList known_players() const;
    ScriptApi api();

    void run_phase(const std::function<void()>& phase);
    void load();
    void start_round();
    void fail(const ScriptError& error);
    void forget_the_gone();

    void tell_events();
    void tell(const Event& event, EntityId prop);
    void tell_joined(const std::string& player);
    void tell_left(const std::string& player);
    /// As many as the tick has steps for. The rest wait for the next.
    void tell_commands();
    void tell_command(const Command& command);
    void limit_waiting_commands();
    void tell_inputs();
    void tell_visits(std::set<ZoneVisit> visits);
    void tell_touches(std::set<Touch> touches);

    bool can_judge(Hook hook) const { return script_ && !failure_ && defines(hook); }
    /// An error forbids what was asked about, and is kept for the next phase.
    ScriptValue judge(Hook hook, const ScriptList& values);
    std::optional<int> filter_hit(const ComingHit& hit);

    bool defines(Hook hook) const { return script_->defines(static_cast<std::size_t>(hook)); }
    void call(Hook hook, const ScriptList& values) { script_->call(static_cast<std::size_t>(hook), values); }
    ScriptValue ask(Hook hook, const ScriptList& values) {
        return script_->ask(static_cast<std::size_t>(hook), values);
    }

    const Script& source_;
    RulesHost& host_;
    Random& random_;
    /// Null from an error until the next round.
    std::unique_ptr<Sandbox> script_;
    bool has_run_ = false;
    std::optional<ScriptError> failure_;
    /// The hits that before_hit causes are not put to it in turn.
    bool is_judging_a_hit_ = false;
    std::uint32_t round_number_ = 0;
    /// What the script's own calls add to this is bounded by its steps.
    std::deque<std::pair<Event, EntityId>> untold_;
    /// Players' commands and signals, oldest first.
    std::deque<Command> unheard_;
    std::map<std::string, Input> known_inputs_;
    std::set<ZoneVisit> visits_;
    std::set<Touch> touches_;
    std::vector<std::string> tracebacks_;
};

}  // namespace rubble
