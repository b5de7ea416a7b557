#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "common/core/bytes.h"
#include "common/world/command.h"
#include "common/world/event.h"
#include "common/world/input.h"
#include "common/world/match_setup.h"
#include "server/script/sandbox.h"
#include "server/sim/rules/hooks.h"
#include "server/sim/rules/sensors.h"
#include "server/sim/rules/timers.h"

namespace rubble {

/// Shows the text of a `say` command to everyone, or after "/t " to the speaker's team, with or without
/// rules. Any other command does nothing.
void chat(EventLog& events, std::span<const Player> players, const PlayerCommand& command);

/// The rules' part of a checkpoint. Equal states give equal bytes.
struct SavedRules {
    /// `rubble.state`, which every later build and any other rules can read.
    Bytes lasting;
    /// All the rest, for the same build and the same rules. Empty while a coroutine is suspended.
    Bytes exact;
};

/// An event that waits for its hook.
struct PendingEvent {
    Event event;
    EntityId subject = 0;
    EventDetails details;
};

/// Calls a match's script's hooks. Events are queued as they happen and dispatched between the phases of a
/// step, and vetoes are asked only where a feature is ready for it, so a script never sees half a change. An
/// error in the script ends one call, and becomes a script_error event.
class Rules {
public:
    /// Throws InputError if the script does not compile. None of it runs until the first step.
    Rules(const Script& source, RulesHost& host, Random& random);

    /// Queues an event for its hook. `subject` is the entity that it is about, or 0.
    void note(const Event& event, EntityId subject, const EventDetails& details);
    bool watches_carves() const { return defines(Hook::carve); }

    /// They refer to this object.
    Vetoes vetoes();

    /// Each step calls all of these, in this order.
    void before_commands();
    void before_command(const Command& command);
    void after_commands();
    /// For each order of go_to that has ended.
    void after_arrival(EntityId character, bool has_reached);
    void before_moves();
    void after_physics_substep(std::span<b2Contact* const> pressing);
    void after_moves();
    void after_round();

    /// One for each script_error event since before_commands() last began, in order.
    std::span<const std::string> tracebacks() const { return tracebacks_; }

    void profile_into(ScriptProfile& profile);

    /// Between ticks. Neither changes anything.
    bool can_save_variables() const { return script_->can_save_variables(); }
    SavedRules save() const;
    Bytes save_lasting() const { return script_->save_state(); }

    /// These are for new Rules, once the rest of the match is restored. They throw InputError. After the
    /// first has, this object is good only for destroying.
    void restore_exactly(ByteView lasting, ByteView exact);
    /// The next step runs the script afresh, and calls on_load, or on_start if the match is at tick 0.
    void restore_lasting(ByteView lasting);

private:
    /// Checkpoints hold these numbers.
    enum class Stage : std::uint8_t { before_start, before_load, running };

    /// Whether the script has been told that this player joined, and not yet that they left.
    bool is_announced(const std::string& player) const { return announced_.contains(player); }
    ReadingContext scene() const { return host_.context<ReadingContext>(); }
    AttributeStore& attributes() const { return host_.context<AttributeContext>().attributes; }
    CueTable& cues() const { return host_.context<CueContext>().cues; }
    bool is_present(const std::string& player) const;
    ScriptList announced_players() const;
    std::unique_ptr<Sandbox> compile();

    void run_phase(const std::function<void()>& phase);
    /// Replaces the script with one that has not run. Throws InputError, and then changes nothing.
    void restart_script(ByteView lasting);
    void run_file();
    void load_world();
    void start_round();
    void generate();
    void catch_up_with_match();

    void dispatch_events();
    void dispatch(const PendingEvent& pending);
    void dispatch_timers();
    void announce(const std::string& player);
    void announce_everyone();
    void dispatch_leave(const std::string& player);
    /// As many as the tick has steps for. The rest wait for the next.
    void dispatch_commands();
    void dispatch_command(const Command& command);
    void dispatch_inputs();
    void dispatch_visits(std::vector<Sensed<ZoneVisit>> sensed);
    void dispatch_touches(std::vector<Sensed<Touch>> sensed);
    std::optional<int> filter_hit(const ComingHit& hit);

    bool defines(Hook hook) const { return script_->defines(static_cast<std::size_t>(hook)); }
    bool watches_zones() const { return defines(Hook::enter) || defines(Hook::exit); }
    bool watches_touches() const { return defines(Hook::touch) || defines(Hook::untouch); }
    void call(Hook hook, const ScriptList& values);
    /// False if the hook fails. An error is shown only to `sender`, if there is one.
    ScriptValue ask(Hook hook, const ScriptList& values, const std::string& sender = {});
    bool attempt(Hook hook, const std::string& sender, const std::function<void()>& work);
    bool attempt(int& overruns, const std::string& sender, const std::function<void()>& work);
    void report_error(std::string_view text, std::string traceback, const std::string& sender = {});

    const Script& source_;
    RulesHost& host_;
    Random& random_;
    ScriptProfile* profile_ = nullptr;

    // What lasts from tick to tick. rules_saving.cpp saves it, or works it out again.
    std::unique_ptr<Sandbox> script_;
    Stage stage_ = Stage::before_start;
    std::uint32_t round_number_ = 0;
    /// What the script's own calls add to this is bounded by its steps.
    std::deque<PendingEvent> pending_events_;
    /// Players' commands and signals, oldest first.
    std::deque<Command> pending_commands_;
    /// Each one's input, as the script last heard it.
    std::map<std::string, Input> announced_;
    /// Both are sorted.
    std::vector<ZoneVisit> visits_;
    std::vector<Touch> touches_;
    Timers timers_;

    // What lasts for one tick.
    Paths paths_;
    /// before_hit is not asked about the hits that it causes.
    bool is_filtering_a_hit_ = false;
    /// How often each hook has run out of steps.
    std::array<int, hook_names.size()> overruns_{};
    int public_errors_ = 0;
    std::vector<std::string> tracebacks_;
};

}  // namespace rubble
