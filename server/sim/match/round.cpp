#include "server/sim/match/round.h"

#include <limits>

#include <fmt/core.h>

#include "server/sim/stage.h"

namespace rubble {
namespace {

struct Lead {
    int score = std::numeric_limits<int>::min();
    /// Of a team or a character; none while the lead is shared.
    std::optional<std::size_t> index;

    void consider(std::size_t candidate, int its_score) {
        if (its_score < score) return;
        index = its_score > score ? std::optional(candidate) : std::nullopt;
        score = its_score;
    }
};

Lead lead_of(const Stage& stage) {
    Lead lead;
    const std::vector<int>& teams = stage.round.team_scores;
    for (std::size_t i = 0; i < teams.size(); ++i) lead.consider(i, teams[i]);
    for (std::size_t i = 0; teams.empty() && i < stage.characters.size(); ++i)
        lead.consider(i, stage.characters[i].score);
    return lead;
}

std::string name_of_leader(const Stage& stage, const Lead& lead) {
    if (!lead.index) return {};
    return stage.round.team_scores.empty() ? stage.characters[*lead.index].name
                                           : fmt::format("team {}", *lead.index + 1);
}

}  // namespace

void begin_round(Stage& stage, std::uint32_t number) {
    const Settings& settings = stage.settings();
    if (number > 1) restore_ground(stage);
    stage.edited.clear();
    stage.arena = std::make_unique<Arena>(settings, stage.world.blocked());
    make_seesaws(stage);
    make_level_props(stage);
    // A step of no time finds the contacts, so that what starts on a seesaw is a load from the first tick.
    stage.arena->physics->Step(0, 0, 0);

    const Tick length = ticks_in(settings.match.round_time);
    stage.round = {.number = number,
                   .ends_at = length == 0 ? 0 : stage.tick + length,
                   .wind = round_to_int(settings.physics.wind),
                   .team_scores = std::vector<int>(settings.match.teams)};
    if (number > 1) stage.report({.type = EventType::round_started, .amount = static_cast<int>(number)});
    for (Character& character : stage.characters) character.alive = false;
    for (Character& character : stage.characters) {
        character.score = 0;
        character.deaths = 0;
        character.state.frozen = false;
        spawn(stage, character);
    }
}

void end_round(Stage& stage, std::string winner) {
    RoundView& round = stage.round;
    if (round.over) return;
    round.over = true;
    round.winner = std::move(winner);
    round.ends_at = stage.tick + ticks_in(stage.settings().match.intermission);
    stage.report(
        {.type = EventType::round_ended, .amount = static_cast<int>(round.number), .text = round.winner});
}

void score_kill(Stage& stage, Character& killer, const Character& victim) {
    if (stage.round.over) return;
    const bool own_side = &killer == &victim || (killer.team != 0 && killer.team == victim.team);
    const int points = own_side ? -1 : 1;
    killer.score += points;
    if (killer.team != 0) stage.round.team_scores[killer.team - 1] += points;
}

void step_round(Stage& stage) {
    const RoundView& round = stage.round;
    const bool time_is_up = round.ends_at != 0 && stage.tick >= round.ends_at;
    if (round.over) {
        if (time_is_up) begin_round(stage, round.number + 1);
        return;
    }
    const int limit = stage.settings().match.score_limit;
    const Lead lead = lead_of(stage);
    if (time_is_up || (limit > 0 && lead.score >= limit)) end_round(stage, name_of_leader(stage, lead));
}

std::uint64_t hash_round(const Stage& stage) {
    const RoundView& round = stage.round;
    Hasher hasher;
    hasher.add(stage.random.state(), stage.next_spawn, round.number, round.over, round.ends_at, round.winner,
               round.wind);
    hasher.add_array<int>(round.team_scores);
    for (const auto& [key, value] : stage.values) {
        hasher.add(key, value.index());
        std::visit([&](const auto& held) { hasher.add(held); }, value);
    }
    return hasher.value();
}

}  // namespace rubble
