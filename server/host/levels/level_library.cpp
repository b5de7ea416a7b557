#include "server/host/levels/level_library.h"

#include <fmt/core.h>

#include "common/core/text.h"

namespace rubble {

std::string ignored_level_text(const std::string& name, const std::exception& error) {
    return printable(fmt::format("next_level(\"{}\") is ignored: {}", name, error.what()));
}

LevelLibrary::LevelLibrary(const ServerConfig& config) : config_(config) {
    remember(config.default_scenario, config.default_source);
    for (const RoomPlan& plan : config.rooms) remember(plan.scenario, plan.source);
}

Scenario LevelLibrary::load(const std::string& name) {
    LevelSource source{.path = find_level(config_.level_folder, name), .name = name};
    return load(source);
}

Scenario LevelLibrary::load(LevelSource& source) {
    Scenario scenario = load_level(source, config_.overrides);
    remember(scenario, source);
    return scenario;
}

std::optional<LevelSource> LevelLibrary::source_of(const std::weak_ptr<const Level>& level) const {
    const std::lock_guard lock(mutex_);
    const auto entry = sources_.find(level);
    return entry == sources_.end() ? std::nullopt : std::optional(entry->second);
}

void LevelLibrary::remember(const Scenario& scenario, const LevelSource& source) {
    const std::lock_guard lock(mutex_);
    std::erase_if(sources_, [](const auto& entry) { return entry.first.expired(); });
    sources_.try_emplace(scenario.setup.level, source);
}

}  // namespace rubble
