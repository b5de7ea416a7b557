#pragma once

#include <set>

#include "server/replication/broadcast.h"
#include "server/room/journal.h"

namespace rubble {

/// One Simulation, with the commands that wait for it, its recording and its broadcast.
class Match {
public:
    /// Both throw InputError.
    explicit Match(Scenario scenario);
    Match(Resumed resumed, std::optional<Tick> last_tick);

    void submit(Command command) { commands_.push_back(std::move(command)); }
    void step(Journal& journal);

    const Simulation& simulation() const { return simulation_; }
    const NetworkSettings& network() const { return simulation_.setup().settings.network; }
    Broadcast& broadcast() { return broadcast_; }
    std::optional<Recorder>& recorder() { return recorder_; }

    bool reached_last_tick() const { return last_tick_ && simulation_.tick() >= *last_tick_; }
    /// Whether anything is due to happen even with nobody there.
    bool has_plans() const { return last_tick_ || next_timed_ < timed_.size() || !commands_.empty(); }
    bool is_snapshot_tick(Tick ticks_ahead = 0) const;
    /// Whether the last step began a round other than the first.
    bool began_another_round() const;
    /// Whether a character has the name, or the scenario will bring one in.
    bool uses_name(const std::string& name) const;

    /// The same level again, with the next seed and the ticks that are left.
    Scenario sequel() const;

private:
    Simulation simulation_;
    Broadcast broadcast_;
    std::optional<Recorder> recorder_;
    std::optional<Tick> last_tick_;
    std::vector<TimedCommand> timed_;
    std::size_t next_timed_ = 0;
    std::set<std::string> scripted_names_;
    std::vector<Command> commands_;
};

}  // namespace rubble
