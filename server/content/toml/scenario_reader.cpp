#include "server/content/toml/scenario_reader.h"

#include <charconv>

#include "common/core/text.h"
#include "common/protocol/level_check.h"
#include "common/world/limits.h"
#include "common/world/setting_fields.h"
#include "server/content/assembly.h"
#include "server/content/builtin_files.h"
#include "server/content/toml/scenario_objects.h"
#include "server/content/toml/timeline.h"

namespace rubble {
namespace {

/// A scenario's top level: the plain values, and the sections by their names in lower case.
class ScenarioOutline {
public:
    ScenarioOutline(const toml::table& root, const Origin& file) {
        values.origin = file;
        for (const auto& [key, node] : members_of(root, file)) {
            const Origin place = origin_of(*node, file);
            const std::string name = lower_case(key);
            const bool is_value = name == "level" || name == "rules" || name == "seed" || name == "ticks";
            values.add(key, is_value ? value_text(*node, place) : "", place.line);
            if (!is_value) sections_[name] = node;
        }
        values.allow_only(std::array<std::string_view, 11>{"level", "rules", "seed", "ticks", "world",
                                                           "layers", "settings", "weapons", "server",
                                                           "object", "at"});
    }

    Attributes table(const std::string& name) const { return attributes_of(section(name), place_of(name)); }
    std::vector<TomlMember> members(const std::string& name) const {
        return members_of(section(name), place_of(name));
    }

    const toml::array& entries(const std::string& name) const {
        if (!sections_.contains(name)) return no_entries_;
        const toml::array* array = section(name).as_array();
        if (array == nullptr)
            values.origin_of(name).fail("write each entry under [[{}]], in double brackets", name);
        return *array;
    }

    Attributes values;

private:
    const toml::node& section(const std::string& name) const {
        return sections_.contains(name) ? *sections_.at(name) : no_section_;
    }
    Origin place_of(const std::string& name) const {
        return {values.origin.file, values.origin_of(name).line, fmt::format("[{}]", name)};
    }

    std::map<std::string, const toml::node*> sections_;
    toml::table no_section_;
    toml::array no_entries_;
};

/// TOML's integers end at 2^63, so a larger seed is written as text.
std::uint64_t read_seed(const Attributes& values) {
    const std::string_view text = trimmed(values.text("seed"));
    std::uint64_t seed = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
    if (error == std::errc{} && end == text.data() + text.size()) return seed;
    values.origin_of("seed").fail("seed must be a whole number from 0 to {}, not {}", UINT64_MAX,
                                  in_quotes(text));
}

void apply_settings(const Attributes& table, const std::string& prefix, Settings& settings) {
    for (const Attributes::Entry& entry : table.entries()) {
        table.origin_of(entry.key).blame([&] { set_setting(settings, prefix + entry.key, entry.value); });
    }
}

Settings read_settings(const ScenarioOutline& outline) {
    Settings settings;
    apply_settings(outline.table("settings"), "", settings);
    for (const auto& [name, node] : outline.members("weapons")) {
        const std::string prefix = fmt::format("weapons.{}.", name);
        const Origin place = origin_of(*node, outline.values.origin,
                                       fmt::format("[weapons.{}]", printable(cut_to(name, max_name_bytes))));
        // A heading with no keys below it still makes a weapon.
        if (!find_weapon(settings.weapons, name))
            place.blame([&] { set_setting(settings, prefix + "fragment", Weapon("").fragment); });
        apply_settings(attributes_of(*node, place), prefix, settings);
    }
    return settings;
}

Script read_rules(const std::filesystem::path& path, const Attributes& values, SourceFiles& files) {
    const std::filesystem::path file = files.resolve(path, values, "rules");
    const Bytes source = values.origin_of("rules").blame([&] { return files.read(file, max_script_bytes); });
    return {file.filename().string(), std::string(utf8_text(source, Origin::of(file.string())))};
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

LevelDraft read_base_level(const ScenarioOutline& outline, const std::filesystem::path& path,
                           SourceFiles& files, LayerRoles& roles) {
    const Attributes& values = outline.values;
    if (values.has("level") && values.has("world"))
        values.origin_of("world").fail("give `level` or [world], not both");
    if (values.has("world")) return empty_world(outline.table("world"), path);
    if (values.has("level")) {
        const std::filesystem::path level = files.resolve(path, values, "level");
        Bytes bytes = values.origin_of("level").blame([&] { return files.read(level, max_content_bytes); });
        return read_level(std::move(bytes), level, files, roles);
    }
    if (!values.has("server")) {
        values.origin.fail(
            "it names no level; add level = \"FILE\" at the top, or a [world] with width and height");
    }
    // A file that only configures a server may leave the level to it.
    const MemoryFiles builtin = builtin_files();
    SourceFiles memory(builtin);
    return read_level(memory.read(builtin_map_path, max_document_bytes), builtin_map_path, memory, roles);
}

}  // namespace

Scenario read_scenario_file(const std::filesystem::path& path, SourceFiles& files,
                            const LoadOptions& options) {
    const Origin file = Origin::of(path.string());
    const Bytes bytes = files.read(path, max_document_bytes);
    const SplitScenario text = split_scenario(utf8_text(bytes, file), file);
    const toml::table root = parse_toml({text.rest}, file);
    const ScenarioOutline outline(root, file);
    const Attributes& values = outline.values;

    Scenario scenario;
    scenario.seeded = values.has("seed");
    if (scenario.seeded) scenario.setup.seed = read_seed(values);
    if (values.has("ticks")) scenario.ticks = static_cast<Tick>(values.wide("ticks", 0, UINT32_MAX));
    if (values.has("rules")) scenario.setup.rules = read_rules(path, values, files);
    scenario.setup.settings = with_options(read_settings(outline), options, file);
    const Attributes server = outline.table("server");
    for (const Attributes::Entry& entry : server.entries()) scenario.server[entry.key] = entry.value;

    LayerRoles roles;
    roles.assign(outline.table("layers"));
    for (const std::string& option : options.layer_roles) roles.assign(option);
    LevelDraft draft = read_base_level(outline, path, files, roles);
    add_scenario_objects(outline.entries("object"), path, files, draft);
    finish_level(std::move(draft), roles, scenario);
    read_timeline(text.timeline, outline.entries("at"), file, scenario);
    return scenario;
}

}  // namespace rubble
