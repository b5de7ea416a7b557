#include "server/content/tiled/tilesets.h"

#include <numeric>

#include "common/core/png.h"
#include "common/protocol/level_check.h"
#include "server/content/tiled/cell_data.h"
#include "server/content/tiled/object_shapes.h"

namespace rubble {
namespace {

/// The top four bits of a global tile id are flags. The fourth turns only hexagonal tiles.
constexpr std::uint32_t highest_tile_id = 0x0FFF'FFFF;

SourceTile common_traits(const Element& tileset) {
    const Attributes& attributes = tileset.attributes;
    constexpr std::array<std::string_view, 10> alignments{"topleft",     "top",        "topright",   "left",
                                                          "center",      "right",      "bottomleft", "bottom",
                                                          "bottomright", "unspecified"};
    SourceTile tile{.tileset_properties = std::make_shared<Attributes>(tileset.properties)};
    if (const auto place = static_cast<int>(attributes.choice("objectalignment", alignments, 9));
        place != 9) {
        tile.anchor = to_vec({place % 3, place / 3}) * 0.5F;
    }
    tile.drawn_at_grid_size =
        attributes.choice("tilerendersize", std::array<std::string_view, 2>{"tile", "grid"}, 0) == 1;
    tile.keeps_aspect =
        attributes.choice("fillmode", std::array<std::string_view, 2>{"stretch", "preserve-aspect-fit"}, 0) ==
        1;
    if (const Element* offset = tileset.child("tileoffset")) {
        tile.offset = {offset->attributes.coordinate("x", 0), offset->attributes.coordinate("y", 0)};
    }
    return tile;
}

/// Since Tiled 1.9 a tile with its own picture may show just a part of it.
Sprite part_of_picture(Sprite sprite, const Attributes& tile) {
    const Rect whole = sprite.source;
    const int x = tile.whole("x", 0, whole.width - 1, 0);
    const int y = tile.whole("y", 0, whole.height - 1, 0);
    sprite.source = intersection(whole, {x, y, tile.whole("width", 1, max_image_side_px, whole.width),
                                         tile.whole("height", 1, max_image_side_px, whole.height)});
    return sprite;
}

std::shared_ptr<Tileset> external_tileset(const Attributes& reference, const std::filesystem::path& document,
                                          SourceFiles& files, LevelDraft& draft, TilesetCache& cache) {
    const std::filesystem::path path = files.resolve(document, reference, "source");
    std::shared_ptr<Tileset>& tileset = cache[path.lexically_normal()];
    if (tileset) return tileset;
    const Bytes bytes = reference.origin.blame([&] { return files.read(path, max_document_bytes); });
    const Element root = read_tiled_document(bytes, path, "tileset");
    if (root.attributes.has("source")) {
        root.attributes.origin.fail(
            "a tileset file cannot include itself or another tileset; remove its \"source\"");
    }
    return tileset = std::make_shared<Tileset>(root, path, files, draft);
}

}  // namespace

Sprite read_image(const Element& image, const std::filesystem::path& document, SourceFiles& files,
                  Pictures& pictures) {
    const Attributes& attributes = image.attributes;
    const std::optional<Color> key = attributes.color("trans");
    if (const Element* data = image.child("data")) {
        Bytes png = decode_base64(data->text, attributes.origin);
        return attributes.origin.blame([&] { return pictures.add(std::move(png), key); });
    }
    const std::filesystem::path path = files.resolve(document, attributes, "source");
    return attributes.origin_of("source").blame([&] { return pictures.add_file(files, path, key); });
}

Tileset::Tileset(const Element& element, const std::filesystem::path& document, SourceFiles& files,
                 LevelDraft& draft)
    : plain_(common_traits(element)) {
    if (const Element* image = element.child("image")) {
        read_atlas(element.attributes, read_image(*image, document, files, draft.pictures));
    }
    CollisionReader collisions(document, files, draft);
    std::vector<std::pair<std::uint32_t, const Element*>> described_tiles;
    for (const Element& described : element.children) {
        if (described.tag != "tile") continue;
        const std::uint32_t id = described.attributes.whole("id", 0, highest_tile_id);
        std::optional<Sprite> sprite = atlas_sprite(id);
        if (const Element* image = described.child("image")) {
            sprite =
                part_of_picture(read_image(*image, document, files, draft.pictures), described.attributes);
        }
        if (!sprite) continue;
        count_towards(draft.described_tiles, 1, max_elements, "tiles in its tilesets",
                      described.attributes.origin);
        SourceTile& tile = *(tiles_[id] = std::make_shared<SourceTile>(plain_));
        tile.sprite = *sprite;
        tile.class_name = described.class_name();
        tile.properties = described.properties;
        tile.all_properties = std::make_shared<const WrittenProperties>(described.all_properties);
        collisions.read(described, tile);
        described_tiles.emplace_back(id, &described);
    }
    // Frames name other tiles' own pictures, so all are looked up before any is changed.
    for (const auto& [id, described] : described_tiles) tiles_[id]->frames = frames_of(*described);
    for (const auto& [id, tile] : tiles_) {
        if (!tile->frames.empty()) tile->sprite = tile->frames.front().sprite;
        if (tile->frames.size() == 1) tile->frames.clear();
    }
}

std::vector<AnimationFrame> Tileset::frames_of(const Element& described) {
    // TMX has the frames within `animation`, and JSON within the tile.
    const Element* animation = described.child("animation");
    std::vector<AnimationFrame> frames;
    for (const Element& frame : (animation != nullptr ? *animation : described).children) {
        if (frame.tag != "frame") continue;
        const auto shown = tile(frame.attributes.whole("tileid", 0, highest_tile_id));
        // Tiled stops at a frame of no duration.
        const int duration_ms = frame.attributes.whole("duration", 0, INT32_MAX, 0);
        if (shown)
            frames.push_back({shown->sprite, duration_ms == 0
                                                 ? max_frame_duration_ms
                                                 : std::min(duration_ms, max_frame_duration_ms)});
    }
    return frames;
}

void Tileset::read_atlas(const Attributes& attributes, const Sprite& picture) {
    const int margin = attributes.whole("margin", 0, max_image_side_px, 0);
    spacing_ = attributes.whole("spacing", 0, max_image_side_px, 0);
    first_ = {picture.picture,
              {margin, margin, attributes.whole("tilewidth", 1, max_tile_side_px),
               attributes.whole("tileheight", 1, max_tile_side_px)}};
    columns_ = std::max(0, picture.source.width - margin + spacing_) / (first_.source.width + spacing_);
    rows_ = std::max(0, picture.source.height - margin + spacing_) / (first_.source.height + spacing_);
}

std::optional<Sprite> Tileset::atlas_sprite(std::uint32_t id) const {
    const auto index = static_cast<int>(id);
    if (index >= columns_ * rows_) return {};
    return Sprite{first_.picture,
                  first_.source.moved({index % columns_ * (first_.source.width + spacing_),
                                       index / columns_ * (first_.source.height + spacing_)})};
}

std::shared_ptr<const SourceTile> Tileset::tile(std::uint32_t id) {
    if (const auto known = tiles_.find(id); known != tiles_.end()) return known->second;
    const std::optional<Sprite> sprite = atlas_sprite(id);
    if (!sprite) return nullptr;
    auto& made = tiles_[id] = std::make_shared<SourceTile>(plain_);
    made->sprite = *sprite;
    return made;
}

std::vector<std::uint32_t> Tileset::ids(std::size_t most) const {
    std::vector<std::uint32_t> ids(std::min<std::size_t>(most, static_cast<std::size_t>(columns_) * rows_));
    std::iota(ids.begin(), ids.end(), 0);
    for (auto other = tiles_.lower_bound(ids.size()); other != tiles_.end() && ids.size() < most; ++other)
        ids.push_back(other->first);
    return ids;
}

TilesetList::TilesetList(const Element& root, const std::filesystem::path& document, SourceFiles& files,
                         LevelDraft& draft, TilesetCache& cache) {
    for (const Element& element : root.children) {
        if (element.tag != "tileset") continue;
        const Attributes& attributes = element.attributes;
        require_room(by_first_gid_.size(), max_tilesets, "tilesets", attributes.origin);
        by_first_gid_[attributes.whole("firstgid", 1, highest_tile_id)] =
            attributes.has("source") ? external_tileset(attributes, document, files, draft, cache)
                                     : std::make_shared<Tileset>(element, document, files, draft);
    }
}

std::vector<std::uint32_t> TilesetList::gids(std::size_t most) const {
    std::vector<std::uint32_t> gids;
    for (auto owner = by_first_gid_.begin(); owner != by_first_gid_.end(); ++owner) {
        const auto next = std::next(owner);
        const std::uint32_t end = next == by_first_gid_.end() ? highest_tile_id + 1 : next->first;
        for (const std::uint32_t id : owner->second->ids(most - gids.size())) {
            if (owner->first + id < end) gids.push_back(owner->first + id);
        }
    }
    return gids;
}

PlacedTile TilesetList::find(std::uint32_t gid) const {
    const std::uint32_t id = gid & highest_tile_id;
    if (id == 0) return {};
    auto owner = by_first_gid_.upper_bound(id);
    if (owner != by_first_gid_.begin()) {
        --owner;
        if (auto tile = owner->second->tile(id - owner->first)) {
            return {std::move(tile), {(gid >> 31 & 1) != 0, (gid >> 30 & 1) != 0, (gid >> 29 & 1) != 0}};
        }
    }
    throw InputError("tile {} is in none of the tilesets; erase it, or restore the tileset or its picture",
                     id);
}

}  // namespace rubble
