#include "server/content/tiled/map_reader.h"

#include <algorithm>
#include <unordered_map>

#include "common/core/polygon.h"
#include "common/core/text.h"
#include "common/protocol/level_check.h"
#include "server/content/level/object_layer.h"
#include "server/content/level/overrides.h"
#include "server/content/level/tile_layers.h"
#include "server/content/level/zones.h"
#include "server/content/tiled/object_reader.h"
#include "server/content/tiled/seesaw_layer.h"

namespace rubble {
namespace {

/// Level::parallax_origin is subtracted from the view's centre. So did Tiled's editor at first, but it now
/// adds it.
Vec2 parallax_origin_of(const Attributes& map) {
    const Vec2 origin{map.coordinate("parallaxoriginx", 0), map.coordinate("parallaxoriginy", 0)};
    const std::string_view version = trimmed(map.text("tiledversion", ""));
    const auto is_release = [&](std::string_view series) { return version.starts_with(series); };
    const bool subtracts = std::ranges::any_of(std::array{"1.7.", "1.8.", "1.9.", "1.10."}, is_release);
    return subtracts ? origin : Vec2{} - origin;
}

Level empty_map(const Attributes& map) {
    const std::string orientation = lower_case(trimmed(map.text("orientation", "orthogonal")));
    if (orientation != "orthogonal") {
        map.origin_of("orientation")
            .fail(
                "this map is {}, and Rubble plays only orthogonal maps; change Orientation in Map > Map "
                "Properties",
                printable(orientation.substr(0, 40)));
    }
    Level level{.tile_width = map.whole("tilewidth", 1, max_tile_side_px),
                .tile_height = map.whole("tileheight", 1, max_tile_side_px),
                .background = map.color("backgroundcolor"),
                .parallax_origin = parallax_origin_of(map)};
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

bool is_layer(const Element& element) {
    const std::string& tag = element.tag;
    return tag == "group" || tag == "layer" || tag == "imagelayer" || tag == "objectgroup";
}

std::string_view layer_name(const Element& layer) {
    return cut_to(layer.attributes.text("name", ""), max_label_bytes);
}

/// The role that a layer's class, or else its name, spells. "Ladder", "Water" and "Foreground" are common
/// names in any map, so as names they count only among the usual ones.
std::optional<LayerUse> own_role(const Element& layer) {
    if (const std::optional<LayerUse> use = role_named(layer.class_name())) return use;
    const std::optional<LayerUse> use = role_named(layer_name(layer));
    return use <= LayerUse::seesaw ? use : std::nullopt;
}

/// What must be known of a whole map to tell what its layers' names mean.
struct MapSurvey {
    /// It says in Rubble's terms what its ground is, so it was not made for another engine.
    bool names_its_ground = false;
    bool has_collision_layer = false;
    bool has_art = false;

    void add(const Element& group, const LayerRoles& roles) {
        for (const Element& layer : group.children) {
            if (!is_layer(layer)) continue;
            const std::string_view name = layer_name(layer);
            const bool is_collision = names_collision(name);
            const auto is_ground = [](const Element& object) {
                return object.class_name() == "solid" || object.class_name() == "terrain";
            };
            const auto is_picture = [](const Element& object) { return object.attributes.has("gid"); };
            names_its_ground = names_its_ground ||
                               role_of(own_role(layer).value_or(LayerUse::decoration)) != Role::decoration ||
                               layer.properties.collision_flag() == true ||
                               (layer.tag == "objectgroup" && !usual_role(name) &&
                                std::ranges::any_of(layer.children, is_ground));
            has_collision_layer =
                has_collision_layer || (is_collision && !layer.children.empty() && !roles.assigned(name));
            has_art = has_art || layer.tag == "layer" || layer.tag == "imagelayer" ||
                      std::ranges::any_of(layer.children, is_picture);
            add(layer, roles);
        }
    }
};

/// What a layer has, with all that its groups pass down.
struct LayerStyle {
    Layer layer;
    Vec2 offset;
    /// None if nothing gives it a role.
    std::optional<LayerUse> use;
    /// Whether `use` comes from no more than a usual name, and so gives way to what the layer holds.
    bool is_guessed = false;
    /// Whether it, or a group that holds it, has a name such as "Collision".
    bool is_collision = false;
    Attributes properties;

    void give(std::optional<LayerUse> role, bool guessed = false) {
        use = role;
        is_guessed = guessed;
        layer.role = role_of(role.value_or(LayerUse::decoration));
        layer.decor = decor_of(role.value_or(LayerUse::decoration));
    }

    /// Whether not even a tile or an object that says `collides` does.
    bool stays_decoration() const {
        return layer.role == Role::decoration && ((use && !is_guessed) || layer.parallax != Vec2{1, 1});
    }
};

Color multiplied(Color a, Color b) {
    const auto channel = [](int x, int y) { return static_cast<std::uint8_t>((x * y + 127) / 255); };
    return {channel(a.red, b.red), channel(a.green, b.green), channel(a.blue, b.blue),
            channel(a.alpha, b.alpha)};
}

LayerStyle style_within(LayerStyle style, const Element& element) {
    const Attributes& attributes = element.attributes;
    Layer& layer = style.layer;
    layer.name = layer_name(element);
    style.is_collision = style.is_collision || names_collision(layer.name);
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
          objects_(path, files, draft, cache_) {
        survey_.add(map, roles);
    }

    void read_layers(const Element& group, const LayerStyle& inherited) {
        for (const Element& element : group.children) {
            if (!is_layer(element)) continue;
            const std::string& tag = element.tag;
            LayerStyle style = style_within(inherited, element);
            choose_role(element, style);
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

    void add_unused_tiles() {
        const Kinds& used = shared_kinds_[Role::breakable];
        for (const std::uint32_t gid : tilesets_.gids(max_unused_tiles)) {
            if (!used.contains(gid))
                kind_of(gid, {Role::breakable}, {}, {draft_.origin.file, 0, fmt::format("tile {}", gid)});
        }
    }

private:
    /// `style` comes with the role of the layer's group.
    void choose_role(const Element& element, LayerStyle& style) {
        if (const std::optional<LayerUse> assigned = roles_.claim(style.layer.name))
            return style.give(assigned);
        if (const std::optional<LayerUse> own = own_role(element)) return style.give(own);
        const bool inherits_role =
            style.use.value_or(LayerUse::decoration) != LayerUse::decoration && !style.is_guessed;
        const std::optional<bool> collides = element.properties.collision_flag();
        if (collides == true && !inherits_role) return style.give(LayerUse::solid);
        if (collides == false) style.give(LayerUse::decoration);
        const std::optional<LayerUse> usual = guessed_role(style);
        if (!usual || (collides == false && usual == LayerUse::solid)) return;
        if (collides == false || !style.use || style.is_guessed) style.give(usual, collides != false);
    }

    std::optional<LayerUse> guessed_role(const LayerStyle& style) const {
        const std::string& name = style.layer.name;
        if (survey_.names_its_ground) return role_named(name);
        const std::optional<LayerUse> usual = usual_role(name);
        // Beside a layer of collision shapes, "Ground" and "Walls" are only its art.
        const bool has_other_ground =
            roles_.assigns_ground() || (survey_.has_collision_layer && !style.is_collision);
        return usual == LayerUse::solid && has_other_ground ? std::nullopt : usual;
    }

    void check_style(const Element& element, LayerStyle& style) {
        const Origin& place = element.attributes.origin;
        if ((style.layer.role != Role::decoration || makes_zones(style.layer.decor)) &&
            style.layer.parallax != Vec2{1, 1}) {
            if (style.is_guessed) return style.give(std::nullopt);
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

    /// The value for the cells of each global tile id.
    using Kinds = std::unordered_map<std::uint32_t, std::uint32_t>;

    static Pixel cell_at(const CellData& data, std::size_t index) {
        return {data.grid.x + static_cast<int>(index) % data.grid.width,
                data.grid.y + static_cast<int>(index) / data.grid.width};
    }

    static Origin origin_of_cell(const CellData& data, std::size_t index, Origin layer) {
        const Pixel cell = cell_at(data, index);
        layer.subject += fmt::format(", cell ({}, {})", cell.x, cell.y);
        return layer;
    }

    std::uint32_t kind_of(std::uint32_t gid, TileUse use, const Attributes& layer, const Origin& place) {
        const auto [tile, flips] = place.blame([&] { return tilesets_.find(gid); });
        if (!tile) return 0;
        use.gid = gid;
        if (use.role == Role::breakable) use.overrides = combined(tile->debris_overrides(), use.overrides);
        if (use.role != Role::decoration)
            use.material =
                draft_.ground_material_of({&layer, &tile->properties, tile->tileset_properties.get()});
        return add_tile_kind(draft_, *tile, figure_in_cell(draft_.level, *tile, flips), std::move(use),
                             place);
    }

    void add_tile_layer(Layer layer, CellData data, const Attributes& properties) {
        const Origin& place = properties.origin;
        TileUse use{layer.role};
        if (layer.role == Role::breakable) use.overrides = read_overrides(properties, "debris");
        Kinds own_kinds;
        Kinds& kinds = use.overrides.empty() && !properties.has("material") && !properties.has("strength") &&
                               !properties.has("loose")
                           ? shared_kinds_[layer.role]
                           : own_kinds;
        for (std::size_t i = 0; i < data.gids.size(); ++i) {
            const auto [known, is_new] = kinds.try_emplace(data.gids[i]);
            if (is_new)
                known->second = kind_of(data.gids[i], use, properties, origin_of_cell(data, i, place));
            data.gids[i] = known->second;
        }
        layer.cells = std::move(data.gids);
        add_cell_colliders(draft_, draft_.add_layer(std::move(layer), place), place);
    }

    /// The cells, if there are any, whose tiles say that they collide or that they do not.
    std::optional<CellData> cells_saying(bool collides, const CellData& data, const Origin& place) const {
        std::optional<CellData> found;
        std::unordered_map<std::uint32_t, bool> says;
        for (std::size_t i = 0; i < data.gids.size(); ++i) {
            const auto [known, is_new] = says.try_emplace(data.gids[i]);
            if (is_new) {
                const auto tile =
                    origin_of_cell(data, i, place).blame([&] { return tilesets_.find(data.gids[i]).tile; });
                known->second = tile && tile->collision_flag() == collides;
            }
            if (!known->second) continue;
            if (!found) found = CellData{data.grid, std::vector<std::uint32_t>(data.gids.size())};
            found->gids[i] = data.gids[i];
        }
        return found;
    }

    /// A "Ground" that fills the map is a floor seen from above, and one whose tiles say which of them
    /// collide needs no guess.
    bool can_be_ground(const CellData& data, const Origin& place) const {
        const Level& level = draft_.level;
        const std::int64_t tiles = std::ssize(data.gids) - std::ranges::count(data.gids, 0U);
        const std::int64_t map_cells =
            std::int64_t{level.bounds.width / level.tile_width} * (level.bounds.height / level.tile_height);
        return (draft_.bounds_follow_content || 10 * tiles < 9 * map_cells) &&
               !cells_saying(true, data, place);
    }

    void add_zones_of(const Layer& layer, const CellData& data, const Attributes& properties) {
        Mask cells(data.grid);
        for (std::size_t i = 0; i < data.gids.size(); ++i) {
            if (data.gids[i] != 0) cells.set(cell_at(data, i), true);
        }
        add_layer_zones(draft_, layer, cells, properties);
    }

    void read_tile_layer(const Element& element, LayerStyle style) {
        const Origin& place = element.attributes.origin;
        CellData data = read_cell_data(element, max_level_cells - draft_.cells);
        if (style.is_guessed && style.use == LayerUse::solid && !can_be_ground(data, place))
            style.give(std::nullopt);
        Layer layer = style.layer;
        layer.grid = data.grid;
        if (const Rect area = area_of(layer, place); draft_.bounds_follow_content)
            draft_.extend(area.moved(layer.offset), place);

        // Tiles that disagree with their layer get a second one: hidden solids, or else decoration.
        const bool collides = layer.role != Role::decoration;
        std::optional<CellData> others = cells_saying(!collides, data, place);
        if (style.stays_decoration()) others.reset();
        for (std::size_t i = 0; collides && others && i < data.gids.size(); ++i) {
            if (others->gids[i] != 0) data.gids[i] = 0;
        }
        if (makes_zones(layer.decor)) add_zones_of(layer, data, style.properties);
        if (style.use == LayerUse::seesaw) {
            BodySource body = body_of_tiles(draft_, layer, data, tilesets_, place);
            body.material = draft_.material_of({&style.properties});
            add_seesaw(draft_, std::move(body), style.properties);
            layer.visible = false;
        }
        add_tile_layer(layer, std::move(data), style.properties);
        if (!others) return;
        layer.kind = LayerKind::generated;
        layer.role = collides ? Role::decoration : Role::solid;
        layer.decor = Decor::plain;
        layer.visible = layer.visible && collides;
        add_tile_layer(std::move(layer), std::move(*others), style.properties);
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
            add_seesaw(draft_,
                       {layer.name,
                        style.offset,
                        0,
                        {box_polygon({}, figure.box_size)},
                        {figure},
                        draft_.material_of({&style.properties})},
                       style.properties);
        }
        draft_.add_layer(std::move(layer), element.attributes.origin);
    }

    void read_object_layer(const Element& element, LayerStyle style) {
        const bool by_height = element.attributes.choice(
                                   "draworder", std::array<std::string_view, 2>{"topdown", "index"}, 0) == 0;
        style.layer.kind = LayerKind::objects;
        ObjectLayer layer(draft_, style.layer, style.properties,
                          {style.stays_decoration(),
                           survey_.has_art &&
                               (style.is_collision || (style.is_guessed && makes_zones(style.layer.decor)))});
        for (const Element& object : element.children) {
            if (object.tag == "object") layer.add(objects_.read(object, tilesets_));
        }
        layer.finish(by_height);
    }

    const std::filesystem::path& path_;
    SourceFiles& files_;
    LayerRoles& roles_;
    LevelDraft& draft_;
    TilesetCache cache_;
    TilesetList tilesets_;
    ObjectReader objects_;
    MapSurvey survey_;
    std::map<Role, Kinds> shared_kinds_;
};

}  // namespace

LevelDraft read_tiled_map(ByteView bytes, const std::filesystem::path& path, SourceFiles& files,
                          LayerRoles& roles, const Declare& declare) {
    const Element map = read_tiled_document(bytes, path, "map");
    LevelDraft draft(empty_map(map.attributes), Origin::of(path.string()));
    draft.bounds_follow_content = draft.level.bounds.empty();
    draft.is_map = true;
    declare(draft);
    MapReader reader(map, path, files, roles, draft);
    reader.read_layers(map, {});
    if (draft.keeps_unused_tiles) reader.add_unused_tiles();
    return draft;
}

}  // namespace rubble
