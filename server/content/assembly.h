#pragma once

#include "server/content/level/layer_roles.h"
#include "server/content/level/level_draft.h"
#include "server/content/scenario.h"

// The steps that a scenario file and a bare level have in common.
namespace rubble {

/// A Tiled map, a PNG or an extracted level, from the `bytes` of the file at `path`.
LevelDraft read_level(Bytes bytes, const std::filesystem::path& path, SourceFiles& files, LayerRoles& roles,
                      const Declare& declare);

/// Applies each `--set` and checks the weapons.
Settings with_options(Settings settings, const LoadOptions& options, const Origin& file);

/// Gives a scenario, which has all else, the checked level and the warnings about it.
void finish_level(LevelDraft draft, const LayerRoles& roles, Scenario& scenario);

}  // namespace rubble
