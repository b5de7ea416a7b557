#include "server/content/assembly.h"

#include "common/core/text.h"
#include "common/protocol/setup_codec.h"
#include "common/world/setting_fields.h"
#include "server/content/level/tile_layers.h"
#include "server/content/level_warnings.h"
#include "server/content/tiled/map_reader.h"

namespace rubble {
namespace {

bool lacks_collapse(const Settings& settings) {
    return settings.terrain.stress && !settings.terrain.collapse;
}

LevelDraft read_bare_picture(Bytes png, const Origin& file, LayerRoles& roles, const Declare& declare) {
    LevelDraft draft({}, file);
    const Sprite picture = file.blame([&] { return draft.pictures.add(std::move(png)); });
    draft.level.bounds = picture.source;
    declare(draft);
    Layer layer{.name = "terrain", .kind = LayerKind::image};
    const LayerUse use = roles.claim(layer.name).value_or(LayerUse::terrain);
    layer.role = role_of(use);
    layer.decor = decor_of(use);
    Attributes none;
    none.origin = file;
    add_image_layer(draft, std::move(layer), picture, none);
    return draft;
}

}  // namespace

LevelDraft read_level(Bytes bytes, const std::filesystem::path& path, SourceFiles& files, LayerRoles& roles,
                      const Declare& declare) {
    const Origin file = Origin::of(path.string());
    const std::string extension = lower_case(path.extension().string());
    if (extension == level_file_extension) {
        LevelDraft draft(file.blame([&] { return decode_level(bytes); }), file);
        declare(draft);
        return draft;
    }
    if (extension == ".tsx" || extension == ".tsj" || extension == ".tx" || extension == ".tj")
        file.fail("this is a Tiled tileset or template; name the map that uses it");
    if (extension == ".rubble")
        file.fail("this is a recording; `rubble-replay extract` makes a scenario of it");
    const bool is_map =
        extension == ".tmx" || extension == ".tmj" || extension == ".json" || extension == ".xml";
    if (!is_map && extension != ".png") {
        file.fail("a level's name must end in .tmx, .tmj, .json, .png or {}, and a scenario's in .toml",
                  level_file_extension);
    }
    LevelDraft draft = is_map ? read_tiled_map(bytes, path, files, roles, declare)
                              : read_bare_picture(std::move(bytes), file, roles, declare);
    draft.level.name = path.stem().string();
    return draft;
}

bool warn_if_retired(std::string_view key, const Origin& place, std::vector<std::string>& warnings) {
    const auto* retired = std::ranges::find(retired_keys, lower_case(trimmed(key)));
    if (retired == retired_keys.end()) return false;
    const std::string text = fmt::format("{} is retired and does nothing; remove it", *retired);
    if (std::ranges::none_of(warnings, [&](const std::string& given) { return given.ends_with(text); }))
        add_warning(warnings, place, text);
    return true;
}

void apply_setting(std::string_view key, std::string_view value, const Origin& place, Scenario& scenario,
                   Origin& stress_place) {
    if (warn_if_retired(key, place, scenario.warnings)) return;
    const bool lacked_collapse = lacks_collapse(scenario.setup.settings);
    place.blame([&] { set_setting(scenario.setup.settings, key, value); });
    if (!lacked_collapse && lacks_collapse(scenario.setup.settings)) stress_place = place;
}

void apply_options(const LoadOptions& options, const Origin& file, Scenario& scenario, Origin stress_place) {
    Settings& settings = scenario.setup.settings;
    for (const std::string_view option : options.settings) {
        const Origin place = Origin::of(fmt::format("--set {}", option));
        const std::size_t equals = option.find('=');
        if (equals == std::string_view::npos) place.fail("write it as KEY=VALUE, such as debris.impulse=300");
        apply_setting(option.substr(0, equals), option.substr(equals + 1), place, scenario, stress_place);
    }
    if (lacks_collapse(settings))
        stress_place.fail(
            "terrain.stress needs terrain.collapse, or what breaks could not fall; turn that on too");
    file.blame([&] { check_weapons(settings.weapons); });
}

void finish_level(LevelDraft draft, const LayerRoles& roles, Scenario& scenario) {
    roles.check_all_used();
    scenario.setup.level = std::make_shared<const Level>(draft.finish());
    warn_about_level(draft, scenario);
}

}  // namespace rubble
