#include "server/content/scenario.h"

#include "common/core/text.h"
#include "server/content/assembly.h"
#include "server/content/builtin_files.h"
#include "server/content/toml/scenario_reader.h"

namespace rubble {
namespace {

Scenario load_from(SourceFiles& files, const std::filesystem::path& path, const LoadOptions& options) {
    if (lower_case(path.extension().string()) == ".toml") return read_scenario_file(path, files, options);
    Scenario scenario;
    apply_options(options, Origin::of("--set"), scenario);
    LayerRoles roles;
    for (const std::string& option : options.layer_roles) roles.assign(option);
    LevelDraft draft =
        read_level(files.read(path, max_content_bytes), path, files, roles,
                   [&](LevelDraft& fresh) { fresh.collapses = scenario.setup.settings.terrain.collapse; });
    finish_level(std::move(draft), roles, scenario);
    return scenario;
}

}  // namespace

Scenario load_scenario(const std::filesystem::path& path, const LoadOptions& options) {
    SourceFiles files(options.files_read);
    return load_from(files, path, options);
}

Scenario load_scenario(const std::filesystem::path& path, const MemoryFiles& files,
                       const LoadOptions& options) {
    SourceFiles memory(files);
    return load_from(memory, path, options);
}

Scenario builtin_scenario(const LoadOptions& options) {
    return load_scenario(builtin_scenario_path, builtin_files(), options);
}

}  // namespace rubble
