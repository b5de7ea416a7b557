#include "common/core/error.h"
#include "common/world/setting_fields.h"
#include "server/sim/rules/calls.h"

namespace rubble {
namespace {

/// It leaves room for the points that kills add.
constexpr int max_scripted_score = 1'000'000'000;
constexpr std::int64_t steps_per_message = 2'000;
constexpr std::int64_t steps_per_publishing = 100;

int read_score(ScriptCall& call) {
    return call.whole("score", -max_scripted_score, max_scripted_score);
}

ScriptValue call_set_score(ScriptCall& call, const CharacterContext& context) {
    Player* player = read_player(context.players, call);
    const int score = read_score(call);
    if (player != nullptr) player->score = score;
    return player != nullptr;
}

ScriptValue call_set_team_score(ScriptCall& call, const RoundContext& context) {
    std::vector<int>& scores = context.round.team_scores;
    if (scores.empty()) throw InputError("the match has no teams; set match.teams");
    const int team = call.whole("team", 1, static_cast<int>(scores.size()));
    scores[team - 1] = read_score(call);
    return {};
}

ScriptValue call_set_wind(ScriptCall& call, const RoundContext& context) {
    static const Field<Settings>& wind = setting_field("physics.wind");
    context.round.wind = round_to_int(call.number("wind", wind.min, wind.max));
    return {};
}

ScriptValue call_end_round(ScriptCall& call, const RoundContext& context) {
    call.spend(steps_per_publishing);
    end_round(context, call.skips() ? "" : public_text(call.text("winner")));
    return {};
}

ScriptValue call_publish(ScriptCall& call, const RoundContext& context) {
    call.spend(steps_per_publishing);
    const std::string key = read_key(call, max_value_key_bytes);
    std::optional<PublishedValue> value = read_published_value(call);
    if (!value) {
        context.values.erase(key);
        return {};
    }
    if (context.values.size() == max_published_values && !context.values.contains(key))
        throw InputError("{} values are published already; publish nil to remove one", max_published_values);
    context.values[key] = std::move(*value);
    return {};
}

ScriptValue call_message(ScriptCall& call, const RoundContext& context) {
    const std::string_view text = call.text("text");
    send_message(context.events, call, text, read_credit(call, "player"));
    return {};
}

}  // namespace

void send_message(EventLog& events, ScriptCall& call, std::string_view text, std::string player) {
    call.spend(steps_per_message);
    events.report({.type = EventType::message, .player = std::move(player), .text = public_text(text)});
}

std::span<const RulesFunction> match_functions() {
    static constexpr std::array functions{
        rules_function<call_set_score>("set_score"), rules_function<call_set_team_score>("set_team_score"),
        rules_function<call_set_wind>("set_wind"),   rules_function<call_end_round>("end_round"),
        rules_function<call_publish>("publish"),     rules_function<call_message>("message")};
    return functions;
}

}  // namespace rubble
