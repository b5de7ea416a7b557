#include "server/room/match.h"

#include <algorithm>
#include <numeric>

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
    std::set<std::string> present;
    for (const TimedCommand& command : timed_) {
        if (const auto* join = std::get_if<Join>(&command.command)) {
            scripted_names_.insert(join->player);
            present.insert(join->player);
        }
        if (const auto* leave = std::get_if<Leave>(&command.command)) present.erase(leave->player);
        most_scripted_.push_back(static_cast<int>(std::min(present.size(), max_characters)));
        if (command.tick < simulation_.tick()) ++next_timed_;
    }
    std::partial_sum(most_scripted_.rbegin(), most_scripted_.rend(), most_scripted_.rbegin(),
                     [](int later, int earlier) { return std::max(later, earlier); });
}

/// In a full match, the simulation drops a bot's join, and lets the newest bot make way for a person. Neither
/// may cost the scenario a bot, so one that is not the scenario's leaves first.
void Match::make_way_for_joins() {
    const auto is_join = [](const Command& command) { return std::holds_alternative<Join>(command); };
    if (scripted_names_.empty() || std::ranges::none_of(commands_, is_join)) return;

    std::set<std::string> present;
    std::vector<std::string> spare_bots;
    const auto add = [&](const std::string& name, bool is_bot) {
        if (present.insert(name).second && is_bot && !is_scripted(name)) spare_bots.push_back(name);
    };
    for (const CharacterView& player : simulation_.view().characters)
        add(player.name, simulation_.is_bot(player.name));
    for (Command& command : std::exchange(commands_, {})) {
        if (const auto* leave = std::get_if<Leave>(&command)) {
            present.erase(leave->player);
            std::erase(spare_bots, leave->player);
        }
        if (const auto* join = std::get_if<Join>(&command)) {
            const bool is_spare = join->is_bot && !is_scripted(join->player);
            if (present.size() >= max_characters && !present.contains(join->player) && !is_spare &&
                !spare_bots.empty()) {
                commands_.emplace_back(Leave{spare_bots.back()});
                present.erase(spare_bots.back());
                spare_bots.pop_back();
            }
            if (present.size() < max_characters) add(join->player, join->is_bot);
        }
        commands_.push_back(std::move(command));
    }
}

std::vector<Command> Match::step(Journal& journal) {
    for (; next_timed_ < timed_.size() && timed_[next_timed_].tick <= simulation_.tick(); ++next_timed_) {
        commands_.push_back(timed_[next_timed_].command);
    }
    make_way_for_joins();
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
