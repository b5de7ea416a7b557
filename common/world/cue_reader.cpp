// A cue from its JSON. docs/presentation.md gives the keys.
#include <algorithm>
#include <array>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/hash.h"
#include "common/core/text.h"
#include "common/world/arguments.h"
#include "common/world/cues.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

using Spec = nlohmann::json;

constexpr double max_widget_length = 4'096;

constexpr auto widget_type_names =
    std::to_array<std::string_view>({"text", "bar", "image", "button", "row", "column", "grid"});
constexpr auto anchor_names = std::to_array<std::string_view>(
    {"top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"});
constexpr auto align_names = std::to_array<std::string_view>({"start", "center", "end"});

std::string quoted_word(std::string_view word) {
    return '"' + printable(cut_to(word, max_key_bytes)) + '"';
}

/// Hands out the values of one table, and knows afterwards which keys nobody asked for.
class SpecTable {
public:
    explicit SpecTable(const Spec& spec) : spec_(spec) {
        // Lua has one kind of empty table.
        if (!spec.is_object() && !(spec.is_array() && spec.empty()))
            throw InputError("it must be a table with named keys");
    }

    const Spec* take(std::string_view key) {
        asked_[asked_count_++] = key;
        const auto found = spec_.find(key);
        if (found == spec_.end()) return nullptr;
        ++taken_;
        return &*found;
    }

    std::optional<double> number(std::string_view key, double least, double most) {
        const Spec* value = take(key);
        if (value == nullptr) return std::nullopt;
        if (!value->is_number() || value->get<double>() < least || value->get<double>() > most)
            throw InputError("{} must be a number from {} to {}", key, least, most);
        return value->get<double>();
    }

    std::optional<float> length(std::string_view key, double least = 0, double most = max_widget_length) {
        const auto value = number(key, least, most);
        return value ? std::optional(static_cast<float>(*value)) : std::nullopt;
    }

    int whole(std::string_view key, int least, int most, int otherwise) {
        const double value = number(key, least, most).value_or(otherwise);
        if (value != static_cast<int>(value)) throw InputError("{} must be a whole number", key);
        return static_cast<int>(value);
    }

    bool flag(std::string_view key) {
        const Spec* value = take(key);
        if (value != nullptr && !value->is_boolean()) throw InputError("{} must be true or false", key);
        return value != nullptr && value->get<bool>();
    }

    /// A number stands for its digits.
    std::string text(std::string_view key, std::size_t max_bytes) {
        const Spec* value = take(key);
        if (value == nullptr) return {};
        if (value->is_number()) return fmt::format("{:.14g}", value->get<double>());
        if (!value->is_string()) throw InputError("{} must be a string", key);
        const auto& text = value->get_ref<const std::string&>();
        if (text.size() > max_bytes)
            throw InputError("{} has {} bytes, and at most {} are allowed", key, text.size(), max_bytes);
        return text;
    }

    std::optional<Color> color(std::string_view key) {
        const std::string word = text(key, max_text_bytes);
        const auto color = parse_color(word);
        if (!color && !word.empty())
            throw InputError(R"({} must be like "#8b5a2b", or "#808b5a2b" with its opacity first, not {})",
                             key, quoted_word(word));
        return color;
    }

    /// A place among `words`, which may be written with hyphens, and "center" as "centre".
    std::optional<std::size_t> choice(std::string_view key, std::span<const std::string_view> words) {
        std::string word = lower_case(text(key, max_text_bytes));
        if (word.empty()) return std::nullopt;
        std::ranges::replace(word, '-', '_');
        if (word == "centre") word = "center";
        const auto found = std::ranges::find(words, word);
        if (found == words.end())
            throw InputError("{} must be one of {}, not {}", key, fmt::join(words, ", "), quoted_word(word));
        return static_cast<std::size_t>(found - words.begin());
    }

    void finish(std::string_view what) const {
        if (taken_ == spec_.size()) return;
        const std::span asked(asked_.data(), asked_count_);
        for (const auto& [key, value] : spec_.get_ref<const Spec::object_t&>()) {
            if (std::ranges::find(asked, key) == asked.end())
                throw InputError("{} has no key {}{}", what, quoted_word(key), suggestion(key, asked));
        }
    }

private:
    const Spec& spec_;
    std::array<std::string_view, 32> asked_;
    std::size_t asked_count_ = 0;
    std::size_t taken_ = 0;
};

CameraCue read_camera_cue(SpecTable table) {
    CameraCue camera;
    if (const Spec* follow = table.take("follow")) {
        if (follow->is_string() && follow->get_ref<const std::string&>().size() <= max_name_bytes) {
            camera.follow = follow->get<std::string>();
        } else if (follow->is_number() && follow->get<double>() >= 1 && follow->get<double>() <= UINT32_MAX) {
            camera.follow = follow->get<EntityId>();
        } else {
            throw InputError("follow must be a player's name or an id");
        }
    }
    const auto x = table.length("x", -max_coordinate_px, max_coordinate_px);
    const auto y = table.length("y", -max_coordinate_px, max_coordinate_px);
    if (x.has_value() != y.has_value()) throw InputError("give both x and y, or neither");
    if (x) camera.at = Vec2{*x, *y};
    camera.zoom = table.length("zoom", 0.1, 10).value_or(1);
    camera.shake_px = table.length("shake", 0, 100).value_or(0);
    camera.shaken_at = static_cast<Tick>(table.number("shaken_at", 0, UINT32_MAX).value_or(0));
    table.finish("a camera");
    return camera;
}

LabelCue read_label_cue(const Target& target, SpecTable table) {
    LabelCue label{target, printable(table.text("text", max_text_bytes)), table.color("color")};
    table.finish("a label");
    return label;
}

bool nests_within(const Spec& value, int depth) {
    if (!value.is_structured()) return true;
    return depth > 0 && std::all_of(value.begin(), value.end(),
                                    [&](const Spec& part) { return nests_within(part, depth - 1); });
}

void read_button_keys(SpecTable& table, Widget& button) {
    button.command = table.text("command", max_text_bytes);
    if (button.command.empty()) throw InputError("a button needs a command");
    check_command_name(button.command);
    if (const Spec* args = table.take("args"); args != nullptr && !(args->is_array() && args->empty())) {
        if (!args->is_object()) throw InputError("args must be a table with named keys");
        if (!nests_within(*args, max_arguments_depth))
            throw InputError("args are nested more than {} deep", max_arguments_depth);
        button.args = args->dump(-1, ' ', false, Spec::error_handler_t::replace);
        if (button.args.size() > max_arguments_bytes)
            throw InputError("args are longer than {} bytes", max_arguments_bytes);
    }
    if (const std::string key = table.text("key", max_text_bytes); !key.empty()) button.key = key_code(key);
}

void read_look_keys(SpecTable& table, Widget& widget) {
    widget.text_size = table.length("size", 4, 200);
    widget.color = table.color("color");
    widget.background = table.color("background");
    widget.border = table.color("border");
    widget.width = table.length("width");
    widget.height = table.length("height");
    widget.padding = table.length("padding");
    if (const auto align = table.choice("align", align_names))
        widget.align = static_cast<WidgetAlign>(*align);
    widget.grows = table.flag("grow");
    widget.is_disabled = table.flag("disabled");
    widget.is_selected = table.flag("selected");
}

class PanelReader {
public:
    PanelCue read(const std::string& name, const Spec& spec) {
        check_command_name(name);
        try {
            SpecTable table(spec);
            PanelCue panel{name};
            if (const auto anchor = table.choice("anchor", anchor_names))
                panel.anchor = static_cast<PanelAnchor>(*anchor);
            panel.order = table.whole("order", -1'000, 1'000, 0);
            read_widget(table, panel.root);
            return panel;
        } catch (const InputError& error) {
            std::string place = name;
            for (const std::size_t child : path_) place += fmt::format("[{}]", child);
            throw InputError("{}: {}", place, error.what());
        }
    }

private:
    void read_widget(SpecTable& table, Widget& widget) {
        using enum WidgetType;
        const auto type = table.choice("type", widget_type_names);
        if (!type) throw InputError("it needs a type: one of {}", fmt::join(widget_type_names, ", "));
        widget.type = static_cast<WidgetType>(*type);
        read_look_keys(table, widget);
        if (widget.type <= button) widget.text = printable_lines(table.text("text", max_widget_text_bytes));
        if (widget.type == bar) {
            const double value = table.number("value", -1e18, 1e18).value_or(0);
            const double most = table.number("max", 0, 1e18).value_or(1);
            widget.fill = most > 0 ? static_cast<float>(std::clamp(value, 0.0, most) / most) : 0;
        }
        if (widget.type == image || widget.type == button) {
            widget.image = lower_case(table.text("image", max_asset_name_bytes));
            if (widget.type == image && widget.image.empty()) throw InputError("it needs the key image");
            widget.frame = table.whole("frame", 0, max_asset_frames - 1, 0);
        }
        if (widget.type == button) read_button_keys(table, widget);
        if (widget.type == grid) widget.columns = table.whole("columns", 1, 64, 4);
        const Spec* children = widget.type >= button ? table.take("children") : nullptr;
        if (widget.type >= button) widget.gap = table.length("gap");
        table.finish(widget.type == image ? "an image" : "a " + std::string(widget_type_names[*type]));
        if (children != nullptr) read_children(*children, widget);
    }

    void read_children(const Spec& children, Widget& parent) {
        if (!children.is_array()) throw InputError("children must be a list");
        if (!children.empty() && std::ssize(path_) + 1 == max_panel_depth)
            throw InputError("a panel may be nested at most {} deep", max_panel_depth);
        path_.push_back(0);
        for (const Spec& child : children) {
            ++path_.back();
            // This lets the rules write `is_hurt and {type = "text", ...}`.
            if (child.is_boolean() && !child.get<bool>()) continue;
            if (++widgets_ > max_panel_widgets)
                throw InputError("a panel may have at most {} parts", max_panel_widgets);
            SpecTable table(child);
            read_widget(table, parent.children.emplace_back());
        }
        path_.pop_back();
    }

    /// The place of the widget that is being read, as each ancestor's child, counted from 1.
    std::vector<std::size_t> path_;
    std::size_t widgets_ = 1;
};

void check_cue_size(std::size_t bytes) {
    if (bytes > max_cue_bytes)
        throw InputError("as JSON it has {} bytes, and at most {} are allowed", bytes, max_cue_bytes);
}

/// All but its JSON.
Cue read_cue(CueKey key, const Spec& spec) {
    const auto* name = std::get_if<std::string>(&key.subject);
    Cue cue;
    if (key.kind == CueKind::label) {
        cue.content = read_label_cue(key.subject, SpecTable(spec));
    } else if (key.kind == CueKind::camera && name != nullptr && name->empty()) {
        cue.content = read_camera_cue(SpecTable(spec));
    } else if (key.kind == CueKind::panel && name != nullptr) {
        cue.content = PanelReader().read(*name, spec);
    } else {
        throw InputError("a cue's key is malformed");
    }
    cue.key = std::move(key);
    return cue;
}

SharedCue sealed(Cue cue, std::string json) {
    check_cue_size(json.size());
    cue.json = std::move(json);
    Hasher hasher;
    hasher.add(cue.key.viewer, cue.key.kind, cue.key.subject.index(), cue.json);
    cue.hash = std::visit([&](const auto& subject) { return hasher.add(subject).value(); }, cue.key.subject);
    return std::make_shared<const Cue>(std::move(cue));
}

}  // namespace

SharedCue make_cue(CueKey key, const Spec& spec) {
    // Reading comes first, since it refuses what is nested too deep to write.
    Cue cue = read_cue(std::move(key), spec);
    return sealed(std::move(cue),
                  spec.empty() ? "{}" : spec.dump(-1, ' ', false, Spec::error_handler_t::replace));
}

SharedCue parse_cue(CueKey key, std::string_view json) {
    check_cue_size(json.size());
    return sealed(read_cue(std::move(key), Spec::parse(json, nullptr, false)), std::string(json));
}

}  // namespace rubble
