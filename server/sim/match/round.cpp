#include "server/sim/match/round.h"

#include <limits>

#include <fmt/core.h>

namespace rubble {
namespace {

struct Lead {
    int score = std::numeric_limits<int>::min();
    /// Of a team or a player; none while the lead is shared.
    std::optional<std::size_t> index;

    void consider(std::size_t candidate, int its_score) {
        if (its_score < score) return;
        index = its_score > score ? std::optional(candidate) : std::nullopt;
        score = its_score;
    }
};

Lead lead_of(const RoundView& round, std::span<const Player> players) {
    Lead lead;
    const std::vector<int>& teams = round.team_scores;
    for (std::size_t i = 0; i < teams.size(); ++i) lead.consider(i, teams[i]);
    for (std::size_t i = 0; teams.empty() && i < players.size(); ++i) lead.consider(i, players[i].score);
    return lead;
}

std::string name_of_leader(const RoundView& round, std::span<const Player> players, const Lead& lead) {
    if (!lead.index) return {};
    return round.team_scores.empty() ? players[*lead.index].name : fmt::format("team {}", *lead.index + 1);
}

}  // namespace

void open_round(const RoundContext& context, std::uint32_t number) {
    const Settings& settings = context.settings;
    const Tick length = ticks_in(settings.match.round_time);
    context.round = {.number = number,
                     .ends_at = length == 0 ? 0 : context.tick + length,
                     .wind = round_to_int(settings.physics.wind),
                     .team_scores = std::vector<int>(settings.match.teams)};
    if (number > 1)
        context.events.report({.type = EventType::round_started, .amount = static_cast<int>(number)});
}

void end_round(const RoundContext& context, std::string winner) {
    RoundView& round = context.round;
    if (round.over) return;
    round.over = true;
    round.winner = std::move(winner);
    round.ends_at = context.tick + ticks_in(context.settings.match.intermission);
    context.events.report(
        {.type = EventType::round_ended, .amount = static_cast<int>(round.number), .text = round.winner});
}

void score_kill(RoundView& round, Player& killer, const Player& victim) {
    if (round.over) return;
    const bool own_side = &killer == &victim || (killer.team != 0 && killer.team == victim.team);
    const int points = own_side ? -1 : 1;
    killer.score += points;
    if (killer.team != 0) round.team_scores[killer.team - 1] += points;
}

bool step_round(const RoundContext& context, std::span<const Player> players) {
    const RoundView& round = context.round;
    const bool time_is_up = round.ends_at != 0 && context.tick >= round.ends_at;
    if (round.over) return time_is_up;
    const int limit = context.settings.match.score_limit;
    const Lead lead = lead_of(round, players);
    if (time_is_up || (limit > 0 && lead.score >= limit))
        end_round(context, name_of_leader(round, players, lead));
    return false;
}

}  // namespace rubble
