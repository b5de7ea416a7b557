#pragma once

#include <map>
#include <memory>

#include "server/content/level/level_draft.h"
#include "server/content/tiled/element.h"

namespace rubble {

/// The tiles of one tileset, by their ids within it.
class Tileset {
public:
    /// `document` is the file that holds the element.
    Tileset(const Element& element, const std::filesystem::path& document, SourceFiles& files,
            LevelDraft& draft);

    /// Null if there is no such tile.
    std::shared_ptr<const SourceTile> tile(std::uint32_t id);
    /// Those of its first tiles, in order.
    std::vector<std::uint32_t> ids(std::size_t most) const;

private:
    void read_atlas(const Attributes& attributes, const Sprite& picture);
    std::optional<Sprite> atlas_sprite(std::uint32_t id) const;
    std::vector<AnimationFrame> frames_of(const Element& described);

    /// What all of its tiles have in common.
    SourceTile plain_;
    /// The first tile of the picture that the tiles are cut from, and how the others follow it.
    Sprite first_;
    int spacing_ = 0;
    int columns_ = 0;
    int rows_ = 0;
    std::map<std::uint32_t, std::shared_ptr<SourceTile>> tiles_;
};

/// Each tileset file is read once, though the map and many templates name it.
using TilesetCache = std::map<std::filesystem::path, std::shared_ptr<Tileset>>;

struct PlacedTile {
    std::shared_ptr<const SourceTile> tile;
    Flips flips;
};

/// The tilesets of one map or template, which give its global tile ids their meaning.
class TilesetList {
public:
    TilesetList(const Element& root, const std::filesystem::path& document, SourceFiles& files,
                LevelDraft& draft, TilesetCache& cache);

    /// The tile is null for an empty cell. Throws InputError, with no place, for an id that names no tile.
    PlacedTile find(std::uint32_t gid) const;
    /// Those of the first tiles, in order.
    std::vector<std::uint32_t> gids(std::size_t most) const;

private:
    std::map<std::uint32_t, std::shared_ptr<Tileset>> by_first_gid_;
};

/// Reads the picture of an `image` element: a file, or data within it.
Sprite read_image(const Element& image, const std::filesystem::path& document, SourceFiles& files,
                  Pictures& pictures);

}  // namespace rubble
