#pragma once

#include "server/content/level/layer_roles.h"
#include "server/content/level/level_draft.h"

namespace rubble {

/// Reads an orthogonal Tiled map, as TMX or JSON, from the `bytes` of the file at `path`.
LevelDraft read_tiled_map(ByteView bytes, const std::filesystem::path& path, SourceFiles& files,
                          LayerRoles& roles, const Declare& declare);

}  // namespace rubble
