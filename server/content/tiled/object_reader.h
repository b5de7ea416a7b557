#pragma once

#include "server/content/tiled/tilesets.h"

namespace rubble {

/// Reads a map's objects, with what each takes from its template and its tile.
class ObjectReader {
public:
    ObjectReader(std::filesystem::path map_path, SourceFiles& files, LevelDraft& draft, TilesetCache& cache)
        : map_path_(std::move(map_path)), files_(files), draft_(draft), cache_(cache) {}

    MapObject read(const Element& element, const TilesetList& tilesets);

private:
    const MapObject& template_of(const Attributes& instance);

    std::filesystem::path map_path_;
    SourceFiles& files_;
    LevelDraft& draft_;
    TilesetCache& cache_;
    std::map<std::string, MapObject> templates_;
};

}  // namespace rubble
