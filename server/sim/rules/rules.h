#pragma once

#include <deque>
#include <map>
#include <memory>

#include "common/world/command.h"
#include "common/world/event.h"
#include "common/world/input.h"
#include "common/world/match_setup.h"
#include "server/script/sandbox.h"
#include "server/sim/rules/hooks.h"
#include "server/sim/rules/zones.h"

namespace rubble {

/// Tells a match's script what happens. Hooks are called only between the phases of a step, one at a time, so
/// whatever a script changes is in a state to be changed.
class Rules {
public:
    /// Throws InputError if the script does not compile. None of it runs until the first step.
    Rules(const Script& source, RulesHost& host, Random& random);

    /// Keeps an event for the next of the calls below. `prop` is the one that it is about, or 0.
    void note(const Event& event, BodyId prop);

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

    template <typename Phase>
    void run_phase(Phase phase);
    void load();
    void start_round();
    void fail(const ScriptError& error);
    void forget_the_gone();

    void tell_events();
    void tell(const Event& event, BodyId prop);
    void tell_joined(const std::string& player);
    void tell_left(const std::string& player);
    /// As many as the tick has steps for. The rest wait for the next.
    void tell_commands();
    void tell_command(const Command& command);
    void tell_inputs();
    void tell_visits(std::set<ZoneVisit> visits);

    bool defines(Hook hook) const { return script_->defines(static_cast<std::size_t>(hook)); }
    void call(Hook hook, const ScriptList& values) { script_->call(static_cast<std::size_t>(hook), values); }
    ScriptValue ask(Hook hook, const ScriptList& values);

    const Script& source_;
    RulesHost& host_;
    Random& random_;
    /// Null from an error until the next round.
    std::unique_ptr<Sandbox> script_;
    bool has_run_ = false;
    std::uint32_t round_number_ = 0;
    /// What the script's own calls add to this is bounded by its steps.
    std::deque<std::pair<Event, BodyId>> untold_;
    /// Players' commands and signals, oldest first.
    std::deque<Command> unheard_;
    std::map<std::string, Input> known_inputs_;
    std::set<ZoneVisit> visits_;
    std::vector<std::string> tracebacks_;
};

}  // namespace rubble
