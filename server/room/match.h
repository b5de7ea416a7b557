#pragma once

#include <algorithm>
#include <set>
#include <utility>

#include "common/world/limits.h"
#include "server/replication/broadcast.h"
#include "server/room/journal.h"

namespace rubble {

struct LevelRequest {
    std::uint32_t round = 0;
    std::string name;
    bool operator==(const LevelRequest&) const = default;
};

/// One Simulation, with the commands that wait for it and its broadcast.
class Match {
public:
    /// The commands of past ticks are skipped.
    Match(Simulation simulation, std::optional<Tick> last_tick, std::vector<TimedCommand> timed);

    void submit(Command command) { commands_.push_back(std::move(command)); }
    /// Returns the commands that it applied.
    std::vector<Command> step(Journal& journal);
    /// Passes on what led to the present tick. step() does so itself.
    void note_events(Journal& journal);

    const Simulation& simulation() const { return simulation_; }
    const NetworkSettings& network() const { return simulation_.setup().settings.network; }
    /// Only before the first step.
    void inherit_rules_state(ByteView state) { simulation_.inherit_rules_state(state); }
    Broadcast& broadcast() { return broadcast_; }

    bool reached_last_tick() const { return last_tick_ && simulation_.tick() >= *last_tick_; }
    /// Whether anything is due to happen even with nobody there.
    bool has_plans() const { return last_tick_ || next_timed_ < timed_.size() || !commands_.empty(); }
    bool is_snapshot_tick(Tick ticks_ahead = 0) const;
    /// Whether a character has the name, or the scenario will bring one in.
    bool uses_name(const std::string& name) const;
    bool is_scripted(const std::string& name) const { return scripted_names_.contains(name); }

    /// The slots that the scenario's own players will never need from now on.
    int unscripted_slots() const { return static_cast<int>(max_characters) - most_scripted_[next_timed_]; }
    int max_members() const { return std::min<int>(network().max_players, unscripted_slots()); }

    /// As when the rules call `next_level` in that round.
    void request_level(LevelRequest request);
    /// The latest, also once it has been taken.
    const std::optional<LevelRequest>& requested_level() const { return requested_level_; }
    std::optional<std::string> take_level_request() { return std::exchange(level_request_, std::nullopt); }
    /// Makes the present round the last, unless the rules have chosen one already.
    void end_with_round() { last_round_ = last_round_.value_or(round_); }
    /// Whether the last round and the pause after it are over, or would be with the next step.
    bool is_ready_for_next_level() const;

private:
    void make_way_for_joins();

    Simulation simulation_;
    Broadcast broadcast_;
    std::optional<Tick> last_tick_;
    std::vector<TimedCommand> timed_;
    std::size_t next_timed_ = 0;
    std::set<std::string> scripted_names_;
    /// By `next_timed_`: the most players that the scenario has at once from then on.
    std::vector<int> most_scripted_{0};
    std::vector<Command> commands_;
    /// That of the event that was last noted.
    std::uint32_t round_;
    std::optional<LevelRequest> requested_level_;
    std::optional<std::string> level_request_;
    std::optional<std::uint32_t> last_round_;
};

}  // namespace rubble
