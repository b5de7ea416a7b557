#include "server/content/toml/scenario_files.h"

namespace rubble {
namespace {

std::string top_level_text(const std::string& name, const toml::node& value, const Origin& place) {
    if (name == "seed" || name == "ticks" || name == "revision") return value_text(name, value, place);
    if (name != "level" && name != "rules" && name != "checkpoint") return "";
    if (value.is_string()) return value.as_string()->get();
    const std::string_view remedy = name == "rules" ? "; that file can load others with require()" : "";
    if (value.is_array()) place.fail("{} names one file, not a list{}", name, remedy);
    place.fail("{0} must be a file's name in quotes, as in {0} = \"{1}\"", name,
               name == "rules"   ? "game.lua"
               : name == "level" ? "arena.tmx"
                                 : "start.rubble-checkpoint");
}

}  // namespace

ScenarioFile::ScenarioFile(std::filesystem::path location, Bytes bytes)
    : path(std::move(location)), bytes_(std::move(bytes)) {
    const Origin file = Origin::of(path.string());
    text_ = split_scenario(utf8_text(bytes_, file), file);
    root_ = parse_toml({text_.rest}, file);
    values.origin = file;
    for (const auto& [key, node] : members_of(root_, file)) {
        const Origin place = origin_of(*node, file);
        const std::string name = lower_case(trimmed(key));
        values.add(key, top_level_text(name, *node, place), place.line);
        sections_[name] = node;
    }
    values.allow_only(std::to_array<std::string_view>(
        {"level",    "rules",   "checkpoint", "seed",     "ticks",    "revision",  "include",
         "world",    "layers",  "classes",    "settings", "weapons",  "materials", "kinds",
         "sprites",  "display", "game",       "hud",      "controls", "sounds",    "effects",
         "pictures", "server",  "object",     "at"}));
    if (values.has("level") && values.has("world"))
        values.origin_of("world").fail("give `level` or [world], not both");
}

const toml::node& ScenarioFile::section(const std::string& name) const {
    static const toml::table none;
    return sections_.contains(name) ? *sections_.at(name) : none;
}

Origin ScenarioFile::place_of(const std::string& name) const {
    return {values.origin.file, values.origin_of(name).line, fmt::format("[{}]", name)};
}

const toml::array& ScenarioFile::entries(const std::string& name) const {
    static const toml::array none;
    if (!sections_.contains(name)) return none;
    const toml::array* array = section(name).as_array();
    if (array == nullptr)
        values.origin_of(name).fail("write each entry under [[{}]], in double brackets", name);
    return *array;
}

std::vector<Attributes> ScenarioFile::includes() const {
    std::vector<Attributes> includes;
    const auto add = [&](const toml::node& name) {
        const Origin place = origin_of(name, values.origin);
        if (!name.is_string())
            place.fail("include lists files in quotes, as in include = [\"weapons.toml\"]");
        includes.emplace_back().origin = place;
        includes.back().add("include", name.as_string()->get(), place.line);
    };
    if (!values.has("include")) return includes;
    if (const toml::array* names = section("include").as_array()) {
        for (const toml::node& name : *names) add(name);
    } else {
        add(section("include"));
    }
    return includes;
}

ScenarioFiles::ScenarioFiles(const std::filesystem::path& path, SourceFiles& source) {
    read(path, source.read(path, max_document_bytes), source);
}

void ScenarioFiles::read(const std::filesystem::path& path, Bytes bytes, SourceFiles& source) {
    is_done_[path.lexically_normal()] = false;
    auto file = std::make_unique<const ScenarioFile>(path, std::move(bytes));
    for (const Attributes& include : file->includes()) {
        const Origin& place = include.origin;
        const std::filesystem::path other = source.resolve(path, include, "include");
        const std::string name = in_quotes(include.text("include"));
        if (lower_case(other.extension().string()) != ".toml")
            place.fail(
                "only .toml files can be included, not {}; name a map with `level` and Lua with `rules`",
                name);
        if (const auto known = is_done_.find(other.lexically_normal()); known != is_done_.end()) {
            if (!known->second) place.fail("{} would include itself; remove it here", name);
            continue;
        }
        if (is_done_.size() == max_scenario_files)
            place.fail("the scenario has more than {} files", max_scenario_files);
        read(other, place.blame([&] { return source.read(other, max_document_bytes); }), source);
    }
    is_done_[path.lexically_normal()] = true;
    files_.push_back(std::move(file));
}

const ScenarioFile* ScenarioFiles::last_with(std::string_view key) const {
    const ScenarioFile* last = nullptr;
    for (const auto& file : files_) {
        if (file->values.has(key)) last = file.get();
    }
    return last;
}

Attributes ScenarioFiles::table(const std::string& name) const {
    Attributes merged;
    for (const auto& file : files_) {
        if (!file->values.has(name)) continue;
        const Attributes own = file->table(name);
        merged.origin = own.origin;
        merged.overlay(own);
    }
    return merged;
}

}  // namespace rubble
