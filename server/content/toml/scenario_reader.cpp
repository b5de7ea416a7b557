#include "server/content/toml/scenario_reader.h"

#include <algorithm>
#include <charconv>

#include "common/core/text.h"
#include "common/protocol/level_check.h"
#include "common/world/limits.h"
#include "common/world/setting_fields.h"
#include "server/content/assembly.h"
#include "server/content/builtin_files.h"
#include "server/content/script_modules.h"
#include "server/content/toml/declarations.h"
#include "server/content/toml/scenario_parts.h"

namespace rubble {
namespace {

/// TOML's integers end at 2^63, so a larger seed is written as text.
std::uint64_t read_seed(const Attributes& values) {
    const std::string_view text = trimmed(values.text("seed"));
    std::uint64_t seed = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
    if (error == std::errc{} && end == text.data() + text.size()) return seed;
    values.origin_of("seed").fail("seed must be a whole number from 0 to {}, not {}", UINT64_MAX,
                                  in_quotes(text));
}

void apply_settings(const Attributes& table, const std::string& prefix, Scenario& scenario,
                    Origin& stress_place) {
    for (const Attributes::Entry& entry : table.entries())
        apply_setting(prefix + entry.key, entry.value, table.origin_of(entry.key), scenario, stress_place);
}

void apply_settings_and_weapons(const ScenarioFile& file, Scenario& scenario, Origin& stress_place) {
    Settings& settings = scenario.setup.settings;
    apply_settings(file.table("settings"), "", scenario, stress_place);
    for (const auto& [name, node] : file.members("weapons")) {
        const std::string prefix = fmt::format("weapons.{}.", name);
        const Origin place = origin_of(*node, file.values.origin,
                                       fmt::format("[weapons.{}]", printable(cut_to(name, max_name_bytes))));
        // A heading with no keys below it still makes a weapon.
        if (!find_weapon(settings.weapons, name))
            place.blame([&] { set_setting(settings, prefix + "fragment", Weapon("").fragment); });
        apply_settings(attributes_of(*node, place), prefix, scenario, stress_place);
    }
}

Script read_rules(const ScenarioFile& scenario, SourceFiles& source) {
    const Origin place = scenario.values.origin_of("rules");
    const std::filesystem::path file = source.resolve(scenario.path, scenario.values, "rules");
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".toml" || extension == ".tmx" || extension == ".tmj" || extension == ".png") {
        place.fail("rules must name a Lua file, not {}; name that with `{}`",
                   in_quotes(scenario.values.text("rules")), extension == ".toml" ? "include" : "level");
    }
    return place.blame([&] { return read_script(file, source); });
}

ScenarioCheckpoint read_checkpoint(const ScenarioFile& scenario, SourceFiles& source) {
    const std::filesystem::path file = source.resolve(scenario.path, scenario.values, "checkpoint");
    Bytes bytes =
        scenario.values.origin_of("checkpoint").blame([&] { return source.read(file, max_content_bytes); });
    return {file, std::make_shared<const Bytes>(std::move(bytes))};
}

LevelDraft empty_world(const Attributes& world, const std::filesystem::path& path) {
    world.allow_only(std::array<std::string_view, 3>{"width", "height", "tile_size"});
    const int tile_size = world.whole("tile_size", 1, max_tile_side_px, 32);
    return {{.name = path.stem().string(),
             .bounds = {0, 0, world.whole("width", 1, max_level_side_px),
                        world.whole("height", 1, max_level_side_px)},
             .tile_width = tile_size,
             .tile_height = tile_size},
            Origin::of(path.string())};
}

LevelDraft read_named_level(const ScenarioFile& scenario, SourceFiles& source, LayerRoles& roles,
                            const Declare& declare) {
    const Origin place = scenario.values.origin_of("level");
    const std::filesystem::path level = source.resolve(scenario.path, scenario.values, "level");
    const std::string extension = lower_case(level.extension().string());
    const std::string name = in_quotes(scenario.values.text("level"));
    if (extension == ".toml")
        place.fail("{0} is a scenario, not a level; to build on it, write include = [{0}]", name);
    if (extension == ".lua") place.fail("{0} is Lua, not a level; write rules = {0}", name);
    Bytes bytes = place.blame([&] { return source.read(level, max_content_bytes); });
    return read_level(std::move(bytes), level, source, roles, declare);
}

LevelDraft read_base_level(const ScenarioFiles& files, SourceFiles& source, LayerRoles& roles,
                           const Declare& declare) {
    const ScenarioFile* chooser = nullptr;
    for (const auto& file : files.all()) {
        if (file->values.has("level") || file->values.has("world")) chooser = file.get();
    }
    if (chooser != nullptr && chooser->values.has("level"))
        return read_named_level(*chooser, source, roles, declare);
    if (chooser != nullptr) {
        LevelDraft draft = empty_world(files.table("world"), files.top().path);
        declare(draft);
        return draft;
    }
    if (files.last_with("server") == nullptr) {
        files.top().values.origin.fail(
            "it names no level; add level = \"FILE\" at the top, or a [world] with width and height");
    }
    // A file that only configures a server may leave the level to it.
    const MemoryFiles builtin = builtin_files();
    SourceFiles memory(builtin);
    return read_level(memory.read(builtin_map_path, max_document_bytes), builtin_map_path, memory, roles,
                      declare);
}

}  // namespace

Scenario read_scenario_file(const std::filesystem::path& path, SourceFiles& source,
                            const LoadOptions& options) {
    const ScenarioFiles files(path, source);
    Scenario scenario;
    if (const ScenarioFile* file = files.last_with("seed")) {
        scenario.seeded = true;
        scenario.setup.seed = read_seed(file->values);
    }
    if (const ScenarioFile* file = files.last_with("ticks"))
        scenario.ticks = static_cast<Tick>(file->values.wide("ticks", 0, UINT32_MAX));
    if (const ScenarioFile* file = files.last_with("revision"))
        warn_if_retired("revision", file->values.origin_of("revision"), scenario.warnings);
    if (const ScenarioFile* file = files.last_with("rules")) scenario.setup.rules = read_rules(*file, source);
    if (const ScenarioFile* file = files.last_with("checkpoint"))
        scenario.checkpoint = read_checkpoint(*file, source);
    Origin stress_place;
    for (const auto& file : files.all()) apply_settings_and_weapons(*file, scenario, stress_place);
    apply_options(options, files.top().values.origin, scenario, stress_place);
    const Attributes server = files.table("server");
    for (const Attributes::Entry& entry : server.entries()) scenario.server[entry.key] = entry.value;

    LayerRoles roles;
    roles.assign(files.table("layers"));
    for (const std::string& option : options.layer_roles) roles.assign(option);
    LevelDraft draft = read_base_level(files, source, roles, [&](LevelDraft& fresh) {
        fresh.keeps_unused_tiles = scenario.setup.rules && mentions(*scenario.setup.rules, "set_tile");
        fresh.collapses = scenario.setup.settings.terrain.collapse;
        declare_materials_and_kinds(files, source, fresh);
        declare_classes(files, fresh);
    });
    for (const auto& file : files.all())
        add_scenario_objects(file->entries("object"), file->path, source, draft);
    add_game_art(files, scenario.setup.settings, source, draft);
    add_presentation(files, scenario.setup.rules, source, draft);
    read_timeline(files, scenario);
    finish_level(std::move(draft), roles, scenario);
    return scenario;
}

}  // namespace rubble
