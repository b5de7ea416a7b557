#include "server/room/match.h"

#include <algorithm>

#include <fmt/core.h>

namespace rubble {
namespace {

void note_event(const Event& event, const Settings& settings, Journal& journal) {
    if (event.type == EventType::script_error) journal.note(event.text, true);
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

Match::Match(Scenario scenario)
    : simulation_(std::move(scenario.setup)),
      broadcast_(simulation_.setup()),
      last_tick_(scenario.ticks),
      timed_(std::move(scenario.commands)) {
    for (const TimedCommand& timed : timed_) {
        if (const auto* join = std::get_if<Join>(&timed.command)) scripted_names_.insert(join->player);
    }
}

Match::Match(Resumed resumed, std::optional<Tick> last_tick)
    : simulation_(std::move(resumed.simulation)),
      broadcast_(simulation_.setup()),
      recorder_(std::move(resumed.recorder)),
      last_tick_(last_tick) {}

void Match::step(Journal& journal) {
    for (; next_timed_ < timed_.size() && timed_[next_timed_].tick <= simulation_.tick(); ++next_timed_) {
        commands_.push_back(timed_[next_timed_].command);
    }
    simulation_.step(commands_);
    if (recorder_) recorder_->record(simulation_, commands_);
    commands_.clear();
    ++journal.stats.ticks;
    for (const Event& event : simulation_.events()) note_event(event, simulation_.setup().settings, journal);
}

bool Match::is_snapshot_tick(Tick ticks_ahead) const {
    const auto rate = static_cast<Tick>(network().snapshot_rate);
    return (simulation_.tick() + ticks_ahead) % ticks_per_second * rate % ticks_per_second < rate;
}

bool Match::began_another_round() const {
    return std::ranges::any_of(simulation_.events(), [](const Event& event) {
        return event.type == EventType::round_started && event.amount > 1;
    });
}

bool Match::uses_name(const std::string& name) const {
    return scripted_names_.contains(name) ||
           std::ranges::any_of(simulation_.view().characters,
                               [&](const CharacterView& character) { return character.name == name; });
}

Scenario Match::sequel() const {
    Scenario next{.setup = simulation_.setup(), .seeded = true};
    ++next.setup.seed;
    if (last_tick_) next.ticks = *last_tick_ - simulation_.tick();
    return next;
}

}  // namespace rubble
