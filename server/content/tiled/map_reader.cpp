#include "server/content/tiled/map_reader.h"

#include <algorithm>
#include <unordered_map>

#include "common/core/polygon.h"
#include "common/core/text.h"
#include "common/protocol/level_check.h"
#include "server/content/level/object_layer.h"
#include "server/content/level/overrides.h"
#include "server/content/level/tile_layers.h"
#include "server/content/tiled/object_reader.h"
#include "server/content/tiled/seesaw_layer.h"

namespace rubble {
namespace {

Level empty_map(const Attributes& map) {
    const std::string orientation = lower_case(trimmed(map.text("orientation", "orthogonal")));
    if (orientation != "orthogonal") {
        map.origin_of("orientation")
            .fail(
                "this map is {}, and Rubble plays only orthogonal maps; change Orientation in Map > Map "
                "Properties",
                printable(orientation.substr(0, 40)));
    }
    Level level{
        .tile_width = map.whole("tilewidth", 1, max_tile_side_px),
        .tile_height = map.whole("tileheight", 1, max_tile_side_px),
        .background = map.color("backgroundcolor"),
        .parallax_origin = {map.coordinate("parallaxoriginx", 0), map.coordinate("parallaxoriginy", 0)}};
    constexpr std::array<std::string_view, 4> orders{"right-down", "right-up", "left-down", "left-up"};
    const std::size_t order = map.choice("renderorder", orders, 0);
    level.draws_upwards = order % 2 == 1;
    level.draws_leftwards = order >= 2;
    if (!map.flag("infinite", false)) {
        level.bounds = {0, 0, map.whole("width", 1, max_level_side_px) * level.tile_width,
                        map.whole("height", 1, max_level_side_px) * level.tile_height};
    }
    return level;
}

/// What a layer has, with all that its groups pass down.
struct LayerStyle {
    Layer layer;
    Vec2 offset;
    LayerUse use = LayerUse::decoration;
    Attributes properties;
};

Color multiplied(Color a, Color b) {
    const auto channel = [](int x, int y) { return static_cast<std::uint8_t>((x * y + 127) / 255); };
    return {channel(a.red, b.red), channel(a.green, b.green), channel(a.blue, b.blue),
            channel(a.alpha, b.alpha)};
}

LayerStyle style_within(LayerStyle style, const Element& element, LayerRoles& roles) {
    const Attributes& attributes = element.attributes;
    Layer& layer = style.layer;
    layer.name = cut_to(attributes.text("name", ""), max_label_bytes);
    style.use = roles.use_of(layer.name, element.class_name()).value_or(style.use);
    layer.role = role_of(style.use);
    layer.visible = layer.visible && attributes.flag("visible", true);
    layer.opacity *= static_cast<float>(attributes.number("opacity", 0, 1, 1));
    layer.tint = multiplied(layer.tint, attributes.color("tintcolor").value_or(white));
    layer.parallax.x = static_cast<float>(layer.parallax.x * attributes.number("parallaxx", -100, 100, 1));
    layer.parallax.y = static_cast<float>(layer.parallax.y * attributes.number("parallaxy", -100, 100, 1));
    style.offset =
        style.offset + Vec2{attributes.coordinate("offsetx", 0), attributes.coordinate("offsety", 0)};
    if (element.tag == "imagelayer" && !attributes.has("offsetx")) {
        // Before Tiled 0.15, x and y placed an image layer.
        style.offset = style.offset + Vec2{attributes.coordinate("x", 0), attributes.coordinate("y", 0)};
    }
    LevelDraft::checked_bounds({style.offset}, attributes.origin);
    layer.offset = rounded(style.offset);
    style.properties.origin = attributes.origin;
    style.properties.overlay(element.properties);
    return style;
}

class MapReader {
public:
    MapReader(const Element& map, const std::filesystem::path& path, SourceFiles& files, LayerRoles& roles,
              LevelDraft& draft)
        : path_(path),
          files_(files),
          roles_(roles),
          draft_(draft),
          tilesets_(map, path, files, draft, cache_),
          objects_(path, files, draft, cache_) {}

    void read_layers(const Element& group, const LayerStyle& inherited) {
        for (const Element& element : group.children) {
            const std::string& tag = element.tag;
            if (tag != "group" && tag != "layer" && tag != "imagelayer" && tag != "objectgroup") continue;
            LayerStyle style = style_within(inherited, element, roles_);
            if (tag == "group") {
                read_layers(element, style);
                continue;
            }
            check_style(element, style);
            if (tag == "layer") read_tile_layer(element, style);
            if (tag == "imagelayer") read_image_layer(element, style);
            if (tag == "objectgroup") read_object_layer(element, style);
        }
    }

private:
    void check_style(const Element& element, LayerStyle& style) {
        const Origin& place = element.attributes.origin;
        if (style.layer.role != Role::decoration && style.layer.parallax != Vec2{1, 1}) {
            add_warning(draft_.warnings, place,
                        "its parallax is ignored, so that it is drawn where it collides");
            style.layer.parallax = {1, 1};
        }
        if (const std::string mode = lower_case(element.attributes.text("mode", "normal"));
            mode != "normal") {
            add_warning(draft_.warnings, place,
                        fmt::format("its blend mode {} is drawn as \"normal\"", in_quotes(mode)));
        }
    }

    /// The pixels of a layer's grid.
    Rect area_of(const Layer& layer, const Origin& place) const {
        const Vec2 tile = to_vec({draft_.level.tile_width, draft_.level.tile_height});
        const Rect grid = layer.grid;
        return LevelDraft::checked_bounds(
            box_polygon({tile.x * grid.x, tile.y * grid.y}, {tile.x * grid.width, tile.y * grid.height}),
            place);
    }

    std::uint32_t kind_of(std::uint32_t gid, const LayerStyle& style, const std::vector<Override>& overrides,
                          const Origin& place) {
        const PlacedTile placed = place.blame([&] { return tilesets_.find(gid); });
        if (!placed.tile) return 0;
        const Role role = style.layer.role;
        return add_tile_kind(
            draft_, *placed.tile, figure_in_cell(draft_.level, *placed.tile, placed.flips), role,
            role == Role::breakable ? combined(placed.tile->debris_overrides(), overrides) : overrides,
            place);
    }

    void read_tile_layer(const Element& element, const LayerStyle& style) {
        const Origin& place = element.attributes.origin;
        Layer layer = style.layer;
        CellData data = read_cell_data(element, max_level_cells - draft_.cells);
        layer.grid = data.grid;
        if (const Rect area = area_of(layer, place); draft_.bounds_follow_content)
            draft_.extend(area.moved(layer.offset), place);

        std::vector<Override> overrides;
        if (layer.role == Role::breakable) overrides = read_overrides(style.properties, "debris");
        Kinds own_kinds;
        Kinds& kinds = overrides.empty() ? shared_kinds_[layer.role] : own_kinds;
        for (std::size_t i = 0; i < data.gids.size(); ++i) {
            const auto [known, is_new] = kinds.try_emplace(data.gids[i]);
            if (!is_new) continue;
            Origin cell = place;
            cell.subject +=
                fmt::format(", cell ({}, {})", data.grid.x + static_cast<int>(i) % data.grid.width,
                            data.grid.y + static_cast<int>(i) / data.grid.width);
            known->second = kind_of(data.gids[i], style, overrides, cell);
        }
        if (style.use == LayerUse::seesaw) {
            add_seesaw(draft_, body_of_tiles(draft_, layer, data, tilesets_, place), style.properties);
            layer.visible = false;
        }
        layer.cells = std::move(data.gids);
        for (std::uint32_t& cell : layer.cells) cell = kinds[cell];
        add_cell_colliders(draft_, draft_.add_layer(std::move(layer), place), place);
    }

    void read_image_layer(const Element& element, const LayerStyle& style) {
        Layer layer = style.layer;
        layer.kind = LayerKind::image;
        layer.repeat_x = element.attributes.flag("repeatx", false);
        layer.repeat_y = element.attributes.flag("repeaty", false);
        const Element* image = element.child("image");
        if (image != nullptr &&
            (image->child("data") != nullptr || !image->attributes.text("source", "").empty())) {
            const Sprite picture = read_image(*image, path_, files_, draft_.pictures);
            if (style.use != LayerUse::seesaw)
                return add_image_layer(draft_, std::move(layer), picture, style.properties);
            const Figure figure = figure_at(picture, {});
            add_seesaw(draft_, {layer.name, style.offset, 0, {box_polygon({}, figure.box_size)}, {figure}},
                       style.properties);
        }
        draft_.add_layer(std::move(layer), element.attributes.origin);
    }

    void read_object_layer(const Element& element, LayerStyle style) {
        const bool by_height = element.attributes.choice(
                                   "draworder", std::array<std::string_view, 2>{"topdown", "index"}, 0) == 0;
        style.layer.kind = LayerKind::objects;
        ObjectLayer layer(draft_, style.layer, style.properties);
        for (const Element& object : element.children) {
            if (object.tag == "object") layer.add(objects_.read(object, tilesets_));
        }
        layer.finish(by_height);
    }

    /// The value for the cells of each global tile id.
    using Kinds = std::unordered_map<std::uint32_t, std::uint32_t>;

    const std::filesystem::path& path_;
    SourceFiles& files_;
    LayerRoles& roles_;
    LevelDraft& draft_;
    TilesetCache cache_;
    TilesetList tilesets_;
    ObjectReader objects_;
    std::map<Role, Kinds> shared_kinds_;
};

}  // namespace

LevelDraft read_tiled_map(ByteView bytes, const std::filesystem::path& path, SourceFiles& files,
                          LayerRoles& roles) {
    const Element map = read_tiled_document(bytes, path, "map");
    LevelDraft draft(empty_map(map.attributes), Origin::of(path.string()));
    draft.bounds_follow_content = draft.level.bounds.empty();
    MapReader(map, path, files, roles, draft).read_layers(map, {});
    return draft;
}

}  // namespace rubble
