// The calls that direct what players see and hear. The camera, labels and panels are state, and sounds and
// effects are events.
#include <limits>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/world/cues.h"
#include "common/world/sounds.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/documents.h"

namespace rubble {
namespace {

using CueSpec = nlohmann::json;

constexpr std::int64_t steps_per_cue = 50;
constexpr std::int64_t steps_per_cue_field = 20;
constexpr std::int64_t steps_per_cue_event = 500;

/// Who is to be shown something: the empty name for everyone, or none for a player who has gone.
std::optional<std::string> read_viewer(ScriptCall& call, const ReadingContext& scene, std::string_view name) {
    if (call.skips()) return "";
    call.spend(std::ssize(scene.players) / 4);
    const Player* player = find_by_name(scene.players, read_player_name(call, name));
    return player != nullptr ? std::optional(player->name) : std::nullopt;
}

CueSpec read_cue_value(ScriptCall& call, std::string_view key) {
    constexpr double largest = std::numeric_limits<double>::max();
    const std::string name = public_text(key, max_key_bytes);
    if (call.next_is_number() && (key == "color" || key == "background" || key == "border"))
        return fmt::format("#{:06x}", call.whole(name, 0, 0xFFFFFF));
    if (call.next_is_text() || (call.next_is_number() && key == "text")) {
        const std::string_view text = call.anything_as_text();
        call.spend(std::ssize(text) / 2);
        return printable_lines(text);
    }
    if (call.next_is_flag()) return call.flag(name);
    if (call.next_is_integer()) return call.integer(name);
    if (!call.next_is_number()) call.refuse_next(name, "a number, a string, true or false");
    return call.number(name, -largest, largest);
}

/// Children may be the table's own numbered entries, and a plain string stands for a text.
CueSpec read_widget_spec(ScriptCall& call, std::string_view name, int depth) {
    if (depth > max_panel_depth)
        throw InputError("a panel may be nested at most {} deep, and may not hold itself", max_panel_depth);
    CueSpec spec = CueSpec::object();
    const auto add_child = [&](std::string_view key, ScriptCall& child) {
        if (key.empty() || key.find_first_not_of("0123456789") != std::string_view::npos) return false;
        child.spend(steps_per_cue_field);
        CueSpec& children = spec["children"];
        if (child.next_is_text()) {
            children.push_back({{"type", "text"}, {"text", read_cue_value(child, "text")}});
        } else if (child.next_is_flag()) {
            children.push_back(child.flag("a child"));
        } else {
            children.push_back(read_widget_spec(child, "a child", depth + 1));
        }
        return true;
    };
    call.fields(name, [&](std::string_view key, ScriptCall& value) {
        if (add_child(key, value)) return;
        value.spend(steps_per_cue_field + std::ssize(key) / 16);
        if (key == "children") {
            value.fields("children", [&](std::string_view place, ScriptCall& child) {
                if (!add_child(place, child)) throw InputError("children must be a list");
            });
        } else if (key == "args") {
            const CueSpec& args = spec["args"] = read_json_object(value, "args");
            value.spend(2 * std::ssize(document_text(args)));
        } else {
            spec[std::string(key)] = read_cue_value(value, key);
        }
    });
    return spec;
}

void check_pictures(const Widget& widget, const Level& level) {
    if (!widget.image.empty() && !sprite_of(widget, level)) {
        std::vector<std::string_view> names;
        names.reserve(level.presentation.pictures.size());
        for (const PanelPicture& picture : level.presentation.pictures) names.push_back(picture.name);
        throw InputError(
            R"(there is no picture "{}": name a PNG beside the rules in full, a [pictures.NAME], or a kind or a sprite sheet{})",
            public_text(widget.image), suggestion(widget.image, names));
    }
    for (const Widget& child : widget.children) check_pictures(child, level);
}

/// Sets a cue, or with null removes it. One for everyone replaces each player's own.
void direct(ScriptCall& call, const ReadingContext& scene, CueTable& cues, CueKey key, SharedCue cue) {
    call.spend(steps_per_cue + std::ssize(cues.all()) / 32);
    if (cue) {
        cues.put(std::move(cue));
    } else {
        cues.erase(key);
    }
    if (!key.viewer.empty() || cues.all().empty() || cues.all().back()->key.viewer.empty()) return;
    for (const Player& player : scene.players) {
        key.viewer = player.name;
        cues.erase(key);
    }
    call.spend(4 * std::ssize(scene.players));
}

ScriptValue call_camera(ScriptCall& call, const ReadingContext& scene, const CueContext& context) {
    static constexpr auto keys = std::to_array<std::string_view>({"follow", "x", "y", "zoom", "shake"});
    const std::optional viewer = read_viewer(call, scene, "player");
    const CueKey key{viewer.value_or(""), CueKind::camera};
    SharedCue cue;
    if (!call.skips()) {
        CueSpec spec = CueSpec::object();
        call.fields("camera", [&](std::string_view name, ScriptCall& value) {
            value.spend(steps_per_cue_field);
            place_of_word("a camera's key", name, keys);
            spec[std::string(name)] = read_cue_value(value, name);
        });
        if (spec.contains("shake") && spec["shake"] != 0) spec["shaken_at"] = scene.tick;
        cue = make_cue(key, spec);
    }
    if (viewer) direct(call, scene, context.cues, key, std::move(cue));
    return viewer.has_value();
}

bool can_bear_label(const ReadingContext& scene, const Target& target) {
    const auto* id = std::get_if<EntityId>(&target);
    return exists(scene, target) || (id != nullptr && find_component(scene.projectiles, *id) != nullptr);
}

ScriptValue call_label(ScriptCall& call, const ReadingContext& scene, const CueContext& context) {
    static constexpr auto keys = std::to_array<std::string_view>({"color", "to"});
    const Target target = read_target(call);
    CueSpec spec = CueSpec::object();
    if (!call.skips()) {
        if (!call.next_is_text() && !call.next_is_number())
            call.refuse_next("text", "a string, a number or nil");
        spec["text"] = public_text(call.anything_as_text());
    }
    std::optional<std::string> viewer = "";
    if (!call.skips()) {
        call.fields("options", [&](std::string_view name, ScriptCall& value) {
            if (place_of_word("an option", name, keys) == 0) {
                spec["color"] = read_cue_value(value, name);
            } else {
                viewer = read_viewer(value, scene, "to");
            }
        });
    }
    call.spend(steps_per_cue + std::ssize(scene.players) / 4);
    const CueKey key{viewer.value_or(""), CueKind::label, target};
    SharedCue cue = spec.contains("text") ? make_cue(key, spec) : nullptr;
    if (!viewer || !can_bear_label(scene, target)) return false;
    direct(call, scene, context.cues, key, std::move(cue));
    return true;
}

ScriptValue call_panel(ScriptCall& call, const ReadingContext& scene, const CueContext& context) {
    const std::optional viewer = read_viewer(call, scene, "player");
    const CueKey key{viewer.value_or(""), CueKind::panel, std::string(call.text("name"))};
    SharedCue cue;
    if (!call.skips()) {
        cue = make_cue(key, read_widget_spec(call, "spec", 1));
        check_pictures(std::get<PanelCue>(cue->content).root, scene.world.level());
    }
    if (!viewer) return false;
    if (cue && context.cues.of(*viewer, CueKind::panel).size() >= max_panels_each &&
        context.cues.find(key) == nullptr) {
        throw InputError("there are {} panels for {} already; set one to nil to remove it", max_panels_each,
                         viewer->empty() ? "everyone" : "this player");
    }
    direct(call, scene, context.cues, key, std::move(cue));
    return true;
}

[[noreturn]] void refuse_asset(std::string_view noun, std::string_view name, const auto& assets) {
    std::vector<std::string_view> names;
    names.reserve(assets.size());
    for (const auto& asset : assets) names.push_back(asset.name);
    throw InputError("the scenario has no [{}s.{}]{}", noun, public_text(name, max_name_bytes),
                     suggestion(name, names));
}

ScriptValue report_for(const std::optional<std::string>& viewer, Event event, EventLog& events) {
    if (!viewer) return false;
    event.player = *viewer;
    events.report(std::move(event));
    return true;
}

ScriptValue call_sound(ScriptCall& call, const ReadingContext& scene, const RoundContext& round) {
    static constexpr auto keys = std::to_array<std::string_view>({"x", "y", "to", "volume"});
    call.spend(steps_per_cue_event);
    const Presentation& presentation = scene.world.level().presentation;
    Event event{
        .type = EventType::sound, .by = lower_case(cut_to(call.text("name"), max_text_bytes)), .amount = 100};
    if (!sound_of(event, presentation)) refuse_asset("sound", event.by, presentation.sounds);
    std::optional<std::string> viewer = "";
    std::array<std::optional<float>, 2> place;
    if (!call.skips()) {
        call.fields("options", [&](std::string_view name, ScriptCall& value) {
            const std::size_t option = place_of_word("an option", name, keys);
            if (option < place.size()) place[option] = read_coordinate(value, name);
            if (name == "to") viewer = read_viewer(value, scene, name);
            if (name == "volume") event.amount = round_to_int(100 * value.number(name, 0, 1));
        });
    }
    if (place[0].has_value() != place[1].has_value()) throw InputError("give both x and y, or neither");
    if (place[0]) event.at2 = event.at = rounded(Vec2{*place[0], *place[1]});
    return report_for(viewer, std::move(event), round.events);
}

ScriptValue call_effect(ScriptCall& call, const ReadingContext& scene, const RoundContext& round) {
    static constexpr auto keys = std::to_array<std::string_view>({"text", "color", "to"});
    call.spend(steps_per_cue_event);
    const Presentation& presentation = scene.world.level().presentation;
    Event event{.type = EventType::effect, .by = lower_case(cut_to(call.text("name"), max_text_bytes))};
    if (event.by != text_effect_name && presentation.effect(event.by) == nullptr)
        refuse_asset("effect", event.by, presentation.effects);
    event.at = rounded(read_point(call));
    std::optional<std::string> viewer = "";
    if (!call.skips()) {
        call.fields("options", [&](std::string_view name, ScriptCall& value) {
            place_of_word("an option", name, keys);
            if (name == "to") viewer = read_viewer(value, scene, name);
            if (name == "color") event.amount = amount_of_color(*read_color(value));
            if (name != "text") return;
            if (!value.next_is_text() && !value.next_is_number())
                value.refuse_next(name, "a string or a number");
            event.text = public_text(value.anything_as_text());
        });
    }
    return report_for(viewer, std::move(event), round.events);
}

template <typename IsGone>
void erase_cues_if(CueTable& cues, IsGone is_gone) {
    std::vector<SharedCue> gone;
    std::ranges::copy_if(cues.all(), std::back_inserter(gone),
                         [&](const SharedCue& cue) { return is_gone(cue->key); });
    for (const SharedCue& cue : gone) cues.erase(cue->key);
}

}  // namespace

std::span<const RulesFunction> cue_functions() {
    static constexpr std::array functions{
        rules_function<call_camera>("camera"), rules_function<call_label>("label"),
        rules_function<call_panel>("panel"), rules_function<call_sound>("sound"),
        rules_function<call_effect>("effect")};
    return functions;
}

void forget_cues_of(CueTable& cues, const std::string& player) {
    const Target target = player;
    erase_cues_if(cues, [&](const CueKey& key) {
        return key.viewer == player || (key.kind == CueKind::label && key.subject == target);
    });
}

void forget_entities_labels(CueTable& cues, const ReadingContext* except_in) {
    erase_cues_if(cues, [&](const CueKey& key) {
        return std::holds_alternative<EntityId>(key.subject) &&
               (except_in == nullptr || !can_bear_label(*except_in, key.subject));
    });
}

}  // namespace rubble
