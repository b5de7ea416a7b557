#pragma once

#include "server/content/level/layer_roles.h"
#include "server/content/level/level_draft.h"
#include "server/content/scenario.h"

// The steps that a scenario file and a bare level have in common.
namespace rubble {

/// A Tiled map, a PNG or an extracted level, from the `bytes` of the file at `path`.
LevelDraft read_level(Bytes bytes, const std::filesystem::path& path, SourceFiles& files, LayerRoles& roles,
                      const Declare& declare);

/// Whether a key is retired. If so it gets a warning, once however often it is given.
bool warn_if_retired(std::string_view key, const Origin& place, std::vector<std::string>& warnings);

/// Sets a setting. `stress_place` is where `terrain.stress` or `terrain.collapse` last parted from the other.
void apply_setting(std::string_view key, std::string_view value, const Origin& place, Scenario& scenario,
                   Origin& stress_place);

/// Applies each `--set`, and checks that the weapons and the settings fit together.
void apply_options(const LoadOptions& options, const Origin& file, Scenario& scenario,
                   Origin stress_place = {});

/// Gives a scenario, which has all else, the checked level and the warnings about it.
void finish_level(LevelDraft draft, const LayerRoles& roles, Scenario& scenario);

}  // namespace rubble
