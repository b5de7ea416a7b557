// [game], [hud], [controls.*], [sounds.*], [effects.*] and [pictures.*].
#include <algorithm>
#include <array>

#include "common/core/text.h"
#include "common/world/arguments.h"
#include "common/world/cues.h"
#include "server/content/script_modules.h"
#include "server/content/source/sound_file.h"
#include "server/content/toml/declarations.h"
#include "server/content/toml/scenario_parts.h"

namespace rubble {
namespace {

constexpr std::size_t max_control_label_bytes = 64;

/// Text that players are shown as it is. Only the help may have several lines.
std::string shown_text(std::string_view key, std::string_view text, std::size_t max_bytes,
                       const Origin& place) {
    text = trimmed(text);
    if (text.size() > max_bytes)
        place.fail("{} has {} bytes, and the limit is {}", key, text.size(), max_bytes);
    if ((key == "help" ? printable_lines(text) : printable(text)) != text)
        place.fail("{} must be printable text, not {}", key, in_quotes(text));
    return std::string(text);
}

/// One string for each team.
std::vector<std::string> team_list(std::string_view key, const toml::node& list, const Origin& place) {
    const toml::array* items = list.as_array();
    if (items == nullptr || (!items->empty() && !items->is_homogeneous(toml::node_type::string)))
        place.fail(R"({} must be a list of strings in quotes, one for each team)", key);
    if (items->size() > max_teams)
        place.fail("{} has {} entries, and the limit is {}", key, items->size(), max_teams);
    std::vector<std::string> texts;
    for (const toml::node& item : *items) {
        texts.push_back(shown_text(key, item.as_string()->get(), max_name_bytes, place));
        if (texts.back().empty()) place.fail("an entry of {} is empty", key);
    }
    return texts;
}

void read_game_table(const ScenarioFile& file, SourceFiles& source, LevelDraft& draft) {
    static constexpr auto lists = std::to_array<std::string_view>({"team_names", "team_colors"});
    Presentation& presentation = draft.level.presentation;
    const Declaration game{.keys = file.table("game", lists), .image_document = file.path};
    const Attributes& keys = game.keys;
    keys.allow_only(std::to_array<std::string_view>({"title", "icon", "help", "team_names", "team_colors"}));
    if (keys.has("title"))
        presentation.title = shown_text("title", keys.text("title"), max_text_bytes, keys.origin_of("title"));
    if (keys.has("help"))
        presentation.help = shown_text("help", keys.text("help"), max_help_bytes, keys.origin_of("help"));
    if (keys.has("icon")) {
        const Sprite icon = game.read_image(source, draft.pictures, "icon");
        if (std::max(icon.source.width, icon.source.height) > max_icon_side_px) {
            keys.origin_of("icon").fail("the icon is {} x {} pixels, and the limit is {} a side",
                                        icon.source.width, icon.source.height, max_icon_side_px);
        }
        presentation.icon = icon.picture;
    }
    for (const auto& [written, node] : file.members("game")) {
        const std::string key = lower_case(trimmed(written));
        const Origin place = keys.origin_of(key);
        if (key == "team_names") presentation.team_names = team_list(key, *node, place);
        if (key != "team_colors") continue;
        presentation.team_colors.clear();
        for (const std::string& text : team_list(key, *node, place)) {
            const std::optional color = parse_color(text);
            if (!color)
                place.fail("team_colors must be colours such as \"#7A5C3A\", not {}", in_quotes(text));
            presentation.team_colors.push_back(*color);
        }
    }
}

void read_hud_table(const Attributes& keys, HudParts& hud) {
    std::vector<std::string_view> names;
    for (const auto& [name, part] : hud_parts) {
        names.push_back(name);
        hud.*part = keys.flag(name, hud.*part);
    }
    keys.allow_only(names);
}

CustomControl read_control(const Declaration& declared, std::span<const CustomControl> others) {
    const Attributes& keys = declared.keys;
    keys.allow_only(std::to_array<std::string_view>({"key", "label", "button"}));
    CustomControl control{.name = declared.written_name, .has_button = keys.flag("button", true)};
    keys.origin.blame([&] { check_command_name(control.name); });
    control.label = shown_text("label", keys.text("label", control.name), max_control_label_bytes,
                               keys.origin_of("label"));
    if (!keys.has("key")) return control;
    const Origin place = keys.origin_of("key");
    const std::string_view key = keys.text("key");
    control.key = place.blame([&] { return key_code(key); });
    for (const CustomControl& other : others) {
        if (other.key == control.key && other.name != control.name)
            place.fail("[controls.{}] has the key {} already", other.name, in_quotes(key));
    }
    return control;
}

void add_sound(const Declaration& declared, SourceFiles& source, std::vector<SoundClip>& sounds) {
    const Attributes& keys = declared.keys;
    keys.allow_only(std::to_array<std::string_view>({"file", "volume"}));
    const double volume = keys.number("volume", 0, 10, 1);
    const std::filesystem::path file = source.resolve(declared.image_document, keys, "file");
    SoundClip clip = keys.origin_of("file").blame([&] {
        const Bytes bytes = source.read(file, max_sound_file_bytes);
        return Origin::of(file.string()).blame([&] { return decode_sound(bytes, volume); });
    });
    clip.name = declared.name;
    put_by_name(sounds, std::move(clip), max_named_assets, "sounds", keys.origin);
    std::size_t samples = 0;
    for (const SoundClip& sound : sounds) samples += sound.samples.size();
    if (samples > max_sound_samples) {
        keys.origin.fail(
            "with this one the sounds have {} samples, and the limit is {}; shorten some, or lower their "
            "rate",
            samples, max_sound_samples);
    }
}

std::vector<Sprite> all_frames(const Declaration& declared, SourceFiles& source, Pictures& pictures) {
    const FrameGrid grid = declared.read_frame_grid(source, pictures);
    if (static_cast<std::size_t>(grid.count) > max_asset_frames)
        declared.keys.origin.fail("it has {} frames, and the limit is {}", grid.count, max_asset_frames);
    std::vector<Sprite> frames(static_cast<std::size_t>(grid.count));
    std::ranges::generate(frames, [&, number = 0]() mutable { return grid.frame(number++); });
    return frames;
}

EffectSheet read_effect(const Declaration& declared, SourceFiles& source, Pictures& pictures) {
    const Attributes& keys = declared.keys;
    keys.allow_only(std::to_array<std::string_view>({"image", "width", "height", "fps", "scale"}));
    if (declared.name == text_effect_name)
        keys.origin.fail("the effect \"text\" is built in; choose another name");
    EffectSheet effect{.name = declared.name, .scale = keys.real("scale", sprite_scale_range, 1)};
    const int duration_ms = round_to_int(1'000 / keys.number("fps", 0.1, 240, 15));
    for (const Sprite& frame : all_frames(declared, source, pictures))
        effect.frames.push_back({frame, duration_ms});
    return effect;
}

/// A match cannot read files, so each PNG that the rules name is found now, as their modules are.
void add_pictures_named_in(const Script& rules, const ScenarioFile& file, SourceFiles& source,
                           LevelDraft& draft) {
    if (!mentions(rules, "panel")) return;
    const Origin place = file.values.origin_of("rules");
    const std::filesystem::path folder = source.resolve(file.path, file.values, "rules").parent_path();
    for (const std::string& name : pictures_named_in(rules)) {
        const std::filesystem::path path = (folder / name).lexically_normal();
        source.ask_for(path);
        if (!source.exists(path)) continue;
        const Sprite whole = place.blame([&] { return draft.pictures.add_file(source, path); });
        put_by_name(draft.level.presentation.pictures, {lower_case(name), {whole}}, max_named_assets,
                    "pictures for panels", place);
    }
}

}  // namespace

void add_presentation(const ScenarioFiles& files, const std::optional<Script>& rules, SourceFiles& source,
                      LevelDraft& draft) {
    Presentation& presentation = draft.level.presentation;
    for (const auto& file : files.all()) read_game_table(*file, source, draft);
    read_hud_table(files.table("hud"), presentation.hud);
    for (const Declaration& declared : declarations(files, "controls")) {
        put_by_name(presentation.controls, read_control(declared, presentation.controls), max_custom_controls,
                    "controls", declared.keys.origin);
    }
    for (const Declaration& declared : declarations(files, "sounds"))
        add_sound(declared, source, presentation.sounds);
    for (const Declaration& declared : declarations(files, "effects")) {
        put_by_name(presentation.effects, read_effect(declared, source, draft.pictures), max_named_assets,
                    "effects", declared.keys.origin);
    }
    if (rules) add_pictures_named_in(*rules, *files.last_with("rules"), source, draft);
    for (const Declaration& declared : declarations(files, "pictures")) {
        declared.keys.allow_only(std::to_array<std::string_view>({"image", "width", "height"}));
        put_by_name(presentation.pictures, {declared.name, all_frames(declared, source, draft.pictures)},
                    max_named_assets, "pictures for panels", declared.keys.origin);
    }
}

}  // namespace rubble
