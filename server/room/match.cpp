#include "server/room/match.h"

#include <algorithm>

#include <fmt/core.h>

#include "common/core/text.h"
#include "server/recorder/script_errors.h"

namespace rubble {
namespace {

void note_event(const Event& event, const Settings& settings, Journal& journal) {
    if (event.type == EventType::log) journal.add({.text = printable(event.text), .from_rules = true});
    if (event.type == EventType::round_ended) {
        journal.note(event.text.empty() ? fmt::format("round {} ended in a draw", event.amount)
                                        : fmt::format("round {} was won by {}", event.amount, event.text));
    }
    if (event.type == EventType::tile_broken && settings.debris.debug) {
        journal.note(fmt::format("tick {}: the tile at column {}, row {} of {} broke", event.tick, event.at.x,
                                 event.at.y, event.text));
    }
}

}  // namespace

Match::Match(Simulation simulation, std::optional<Tick> last_tick, std::vector<TimedCommand> timed)
    : simulation_(std::move(simulation)),
      broadcast_(simulation_.setup()),
      last_tick_(last_tick),
      timed_(std::move(timed)),
      round_(simulation_.view().round.number) {
    for (const TimedCommand& command : timed_) {
        if (const auto* join = std::get_if<Join>(&command.command)) scripted_names_.insert(join->player);
        if (command.tick < simulation_.tick()) ++next_timed_;
    }
}

std::vector<Command> Match::step(Journal& journal) {
    for (; next_timed_ < timed_.size() && timed_[next_timed_].tick <= simulation_.tick(); ++next_timed_) {
        commands_.push_back(timed_[next_timed_].command);
    }
    simulation_.step(commands_);
    ++journal.stats.ticks;
    note_events(journal);
    return std::exchange(commands_, {});
}

void Match::note_events(Journal& journal) {
    for (const Event& event : simulation_.events()) {
        note_event(event, simulation_.setup().settings, journal);
        if (event.type == EventType::round_started) round_ = static_cast<std::uint32_t>(event.amount);
        if (event.type == EventType::report)
            journal.reports.push_back({event.tick, round_, event.by, event.text});
        if (event.type == EventType::next_level) request_level({round_, event.text});
    }
    for (ScriptFailure& failure : script_failures(simulation_))
        journal.add({true, std::move(failure.details)});
}

void Match::request_level(LevelRequest request) {
    level_request_ = request.name;
    last_round_ = request.round;
    requested_level_ = std::move(request);
}

bool Match::is_snapshot_tick(Tick ticks_ahead) const {
    const auto rate = static_cast<Tick>(network().snapshot_rate);
    return (simulation_.tick() + ticks_ahead) % ticks_per_second * rate % ticks_per_second < rate;
}

bool Match::is_ready_for_next_level() const {
    if (!last_round_) return false;
    const RoundView& round = simulation_.view().round;
    return round.number > *last_round_ ||
           (round.over && round.ends_at != 0 && simulation_.tick() + 1 >= round.ends_at);
}

bool Match::uses_name(const std::string& name) const {
    return scripted_names_.contains(name) ||
           std::ranges::any_of(simulation_.view().characters,
                               [&](const CharacterView& character) { return character.name == name; });
}

}  // namespace rubble
