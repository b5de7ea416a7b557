#include "common/core/error.h"
#include "common/core/text.h"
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

ScriptValue call_set_score(Stage& stage, ScriptCall& call) {
    Character* character = read_character(stage, call);
    const int score = read_score(call);
    if (character != nullptr) character->score = score;
    return character != nullptr;
}

ScriptValue call_set_team_score(Stage& stage, ScriptCall& call) {
    std::vector<int>& scores = stage.round.team_scores;
    if (scores.empty()) throw InputError("the match has no teams; set match.teams");
    const int team = call.whole("team", 1, static_cast<int>(scores.size()));
    scores[team - 1] = read_score(call);
    return {};
}

ScriptValue call_set_wind(Stage& stage, ScriptCall& call) {
    static const Field<Settings>& wind = setting_field("physics.wind");
    stage.round.wind = round_to_int(call.number("wind", wind.min, wind.max));
    return {};
}

ScriptValue call_end_round(Stage& stage, ScriptCall& call) {
    call.spend(steps_per_publishing);
    end_round(stage, call.skips() ? "" : public_text(call.text("winner")));
    return {};
}

std::optional<PublishedValue> read_published_value(ScriptCall& call) {
    if (call.skips()) return std::nullopt;
    if (call.next_is_flag()) return call.flag("value");
    if (call.next_is_text()) return public_text(call.text("value"));
    if (!call.next_is_number()) call.refuse_next("value", "a number, a string, true, false or nil");
    return call.number("value", -1e300, 1e300);
}

ScriptValue call_publish(Stage& stage, ScriptCall& call) {
    call.spend(steps_per_publishing);
    const std::string key(call.text("key"));
    if (key.empty() || key.size() > max_key_bytes || printable(key) != key)
        throw InputError("key must be printable text of 1 to {} bytes", max_key_bytes);
    std::optional<PublishedValue> value = read_published_value(call);
    if (!value) {
        stage.values.erase(key);
        return {};
    }
    if (stage.values.size() == max_published_values && !stage.values.contains(key))
        throw InputError("{} values are published already; publish nil to remove one", max_published_values);
    stage.values[key] = std::move(*value);
    return {};
}

ScriptValue call_message(Stage& stage, ScriptCall& call) {
    const std::string_view text = call.text("text");
    send_message(stage, call, text, read_credit(call, "player"));
    return {};
}

}  // namespace

void send_message(Stage& stage, ScriptCall& call, std::string_view text, std::string player) {
    call.spend(steps_per_message);
    stage.report({.type = EventType::message, .player = std::move(player), .text = public_text(text)});
}

std::span<const RulesFunction> match_functions() {
    static constexpr std::array<RulesFunction, 6> functions{{{"set_score", call_set_score},
                                                             {"set_team_score", call_set_team_score},
                                                             {"set_wind", call_set_wind},
                                                             {"end_round", call_end_round},
                                                             {"publish", call_publish},
                                                             {"message", call_message}}};
    return functions;
}

}  // namespace rubble
