#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "common/core/error.h"
#include "common/core/polygon.h"
#include "common/core/text.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

// Reading a level's objects and its ground, and writing polygons, noise and tiles.
namespace rubble {
namespace {

ScriptValue call_objects(ScriptCall& call, const ReadingContext& context) {
    const auto wanted = call.skips() ? std::nullopt : std::optional(lower_case(call.text("class")));
    const std::vector<LevelObject>& objects = context.world.level().objects;
    call.spend(std::ssize(objects) / 4 + std::ssize(context.props));
    std::map<int, EntityId> entities;
    for (const Prop& prop : context.props) entities.emplace(prop.definition, prop.id);
    ScriptList list;
    for (const LevelObject& object : objects) {
        if (wanted && object.class_name != *wanted) continue;
        std::size_t bytes = object.name.size() + 64 * object.points.size();
        for (const Property& property : object.properties) {
            const auto* text = std::get_if<std::string>(&property.value);
            bytes += 64 + (text != nullptr ? text->size() : 0);
        }
        call.spend(10 + static_cast<std::int64_t>(bytes / 16));
        const auto entity = object.prop ? entities.find(static_cast<int>(*object.prop)) : entities.end();
        list.emplace_back(object_record(object, entity != entities.end() ? entity->second : 0));
    }
    return list;
}

ScriptValue call_solid_at(ScriptCall& call, const ReadingContext& context) {
    const Vec2 point = read_point(call);
    return context.world.blocked().at(pixel_at(point));
}

/// `{x = 1, y = 2}` or `{1, 2}`.
Vec2 read_corner(ScriptCall& call) {
    if (!call.next_is_table()) call.refuse_next("a point", "{x = 1, y = 2} or {1, 2}");
    std::optional<float> x;
    std::optional<float> y;
    call.fields("a point", [&](std::string_view key, ScriptCall& value) {
        if (key == "x" || key == "1") x = read_coordinate(value, "x");
        if (key == "y" || key == "2") y = read_coordinate(value, "y");
    });
    if (!x || !y) throw InputError("a point must be {{x = 1, y = 2}} or {{1, 2}}");
    return {*x, *y};
}

/// Pays for its area too. The list holds points, or else their coordinates in turn.
Polygon read_polygon(ScriptCall& call, const World& world) {
    Polygon polygon;
    std::optional<float> x;
    call.list("points", [&](ScriptCall& item) {
        if (x) {
            polygon.push_back({*x, read_coordinate(item, "y")});
            x.reset();
        } else if (item.next_is_number()) {
            x = read_coordinate(item, "x");
        } else {
            polygon.push_back(read_corner(item));
        }
    });
    if (x) throw InputError("the last point has no y");
    if (polygon.size() < 3 || polygon.size() > max_edit_corners)
        throw InputError("a polygon has 3 to {} points, not {}", max_edit_corners, polygon.size());
    const Rect area = intersection(bounds_of(polygon), world.blocked().area());
    call.spend(50 + (std::int64_t{area.width} / 256 + 1 + std::ssize(polygon) / 16) * area.height);
    return polygon;
}

struct Filling {
    std::optional<Color> color;
    MaterialId material = 0;
};

MaterialId read_material_name(ScriptCall& call, const Level& level) {
    const std::string name = lower_case(call.text("material"));
    if (level.materials.empty())
        throw InputError("the scenario has no [materials.{}]", public_text(name, max_key_bytes));
    std::vector<std::string_view> names;
    names.reserve(level.materials.size());
    for (const Material& material : level.materials) names.emplace_back(material.name);
    return static_cast<MaterialId>(place_of_word("material", name, names) + 1);
}

void read_filling(std::string_view key, ScriptCall& value, const Level& level, Filling& filling) {
    if (key == "color") filling.color = read_color(value);
    if (key == "material") filling.material = read_material_name(value, level);
}

std::uint32_t read_seed(ScriptCall& call) {
    return static_cast<std::uint32_t>(call.integer("seed"));
}

ScriptValue call_noise(ScriptCall& call) {
    const double x = call.number("x", -1e9, 1e9);
    const double y = call.skips() ? 0 : call.number("y", -1e9, 1e9);
    return gradient_noise(x, y, call.skips() ? 0 : read_seed(call));
}

template <NoiseBand::Use Use>
ScriptValue call_with_noise(ScriptCall& call, const GroundContext& context) {
    static constexpr auto keys = std::to_array<std::string_view>(
        {"x", "y", "width", "height", "scale", "seed", "from", "to", "material", "color", "only_ground"});
    constexpr std::size_t known_keys = keys.size() - (Use == NoiseBand::Use::carve ? 3 : 0);
    const Level& level = context.ground.world.level();
    NoiseBand band{Use, level.bounds, 256};
    Filling filling;
    call.fields("options", [&](std::string_view key, ScriptCall& value) {
        place_of_word("an option", key, std::span(keys).first(known_keys));
        const auto px = [&](int least) { return round_to_int(value.number(key, least, max_coordinate_px)); };
        if (key == "x" || key == "y") (key == "x" ? band.area.x : band.area.y) = px(-max_coordinate_px);
        if (key == "width" || key == "height") (key == "width" ? band.area.width : band.area.height) = px(0);
        if (key == "scale") band.scale_px = px(least_noise_scale_px);
        if (key == "seed") band.seed = read_seed(value);
        if (key == "from" || key == "to")
            (key == "from" ? band.from : band.to) = round_to_int(value.number(key, -1, 1) * noise_steps);
        if (key == "only_ground" && value.flag(key)) band.use = NoiseBand::Use::coat;
        read_filling(key, value, level, filling);
    });
    const Rect area = intersection(band.area, level.terrain.area());
    call.spend(std::int64_t{area.width} * area.height / 16);
    return pay_for_edits(context.ground, call,
                         [&] { edit_by_noise(context, band, filling.color, filling.material); }) > 0;
}

ScriptValue call_carve_polygon(ScriptCall& call, const GroundContext& context, const ReadingContext& scene) {
    const Polygon polygon = read_polygon(call, context.ground.world);
    const std::string by = read_culprit(scene, call, "by").player;
    return pay_for_edits(context.ground, call, [&] { carve_polygon(context, polygon, by); }) > 0;
}

ScriptValue call_fill_polygon(ScriptCall& call, const GroundContext& context) {
    const Polygon polygon = read_polygon(call, context.ground.world);
    Filling filling;
    if (call.next_is_table()) {
        call.fields("options", [&](std::string_view key, ScriptCall& value) {
            place_of_word("an option", key, std::to_array<std::string_view>({"material", "color"}));
            read_filling(key, value, context.ground.world.level(), filling);
        });
    } else {
        filling.color = read_color(call);
    }
    return pay_for_edits(context.ground, call,
                         [&] { fill_polygon(context, polygon, filling.color, filling.material); }) > 0;
}

Pixel read_cell(ScriptCall& call) {
    const int column = call.whole("column", -max_coordinate_px, max_coordinate_px);
    return {column, call.whole("row", -max_coordinate_px, max_coordinate_px)};
}

void refuse_layer(const std::vector<Layer>& layers, std::string_view name) {
    std::vector<std::string_view> names;
    for (const Layer& layer : layers) {
        if (!layer.cells.empty()) names.emplace_back(layer.name);
    }
    if (names.empty()) throw InputError("layer must be nil, since the level has no tile layer");
    place_of_word("layer", name, names);
}

/// Without a name: the frontmost breakable or solid layer with a tile in that cell, or else the frontmost
/// breakable one, or else the frontmost solid one.
std::optional<TileAddress> read_layer_at(ScriptCall& call, const World& world, Pixel cell) {
    const std::vector<Layer>& layers = world.level().layers;
    call.spend(std::ssize(layers));
    const auto name = call.skips() ? std::nullopt : std::optional(call.text("layer"));
    std::optional<TileAddress> best;
    int best_rank = 0;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const Layer& layer = layers[index];
        const bool collides = layer.role == Role::breakable || layer.role == Role::solid;
        if (layer.cells.empty() || !(name ? layer.name == *name : collides)) continue;
        const TileAddress address{.layer = static_cast<std::uint16_t>(index), .cell = cell};
        const int rank = world.cell_at(address) != 0 ? 2 : layer.role == Role::breakable ? 1 : 0;
        if (rank < best_rank) continue;
        best = address;
        best_rank = rank;
    }
    if (name && !best) refuse_layer(layers, *name);
    return best;
}

/// A tile's number is Tiled's global id. Those that have none are numbered on from the highest.
class TileNumbers {
public:
    TileNumbers(ScriptCall& call, const Level& level) : TileNumbers(level) {
        call.spend(std::ssize(level.tile_kinds) / 16);
    }

    explicit TileNumbers(const Level& level) : level_(level) {
        constexpr std::uint32_t without_flips = 0x0FFF'FFFF;
        for (const TileKind& kind : level.tile_kinds) highest_ = std::max(highest_, kind.gid & without_flips);
    }

    std::uint32_t of_cell(std::uint32_t cell) const {
        const std::uint32_t gid = level_.tile_kinds[cell - 1].gid;
        return gid != 0 ? gid : highest_ + cell;
    }

    std::uint32_t cell_for(TileAddress address, double number) const {
        for (std::uint32_t cell = 1; cell <= level_.tile_kinds.size(); ++cell) {
            if (of_cell(cell) == number && can_hold_tile(level_, address, cell)) return cell;
        }
        throw InputError("the level has no tile {} for the layer \"{}\"", number,
                         public_text(level_.layers[address.layer].name));
    }

private:
    const Level& level_;
    std::uint32_t highest_ = 0;
};

ScriptValue call_tile(ScriptCall& call, const ReadingContext& context) {
    const std::optional<TileAddress> address = read_layer_at(call, context.world, read_cell(call));
    const std::uint32_t cell = address ? context.world.cell_at(*address) : 0;
    return cell != 0 ? TileNumbers(call, context.world.level()).of_cell(cell) : ScriptValue();
}

double read_tile_number(ScriptCall& call) {
    return call.skips() ? 0 : call.number("tile", 0, std::numeric_limits<std::uint32_t>::max());
}

/// Sets rows of tiles from a cell on, in the layer that the call's next argument names. Gives how many
/// changed.
std::size_t set_tiles(ScriptCall& call, const GroundContext& context, Pixel first, int columns,
                      std::span<const double> tiles) {
    const Level& level = context.ground.world.level();
    std::optional<TileAddress> address = read_layer_at(call, context.ground.world, first);
    if (!address) throw InputError("the level has no breakable or solid tile layer");
    const Layer& layer = level.layers[address->layer];
    std::map<double, std::uint32_t> cells{{0, 0}};
    std::size_t changed = 0;
    for (int i = 0; i < std::ssize(tiles); ++i) {
        address->cell = first + Pixel{i % columns, i / columns};
        if (!layer.grid.contains(address->cell)) continue;
        if (!can_hold_tile(level, *address, 0))
            throw InputError("\"{}\" is a layer of terrain or platforms, whose tiles cannot be set",
                             public_text(layer.name));
        if (!cells.contains(tiles[i]))
            cells.emplace(tiles[i], TileNumbers(call, level).cell_for(*address, tiles[i]));
        changed +=
            pay_for_edits(context.ground, call, [&] { set_tile(context, *address, cells.at(tiles[i])); });
    }
    return changed;
}

ScriptValue call_set_tile(ScriptCall& call, const GroundContext& context) {
    const Pixel place = read_cell(call);
    const double tile = read_tile_number(call);
    return set_tiles(call, context, place, 1, {&tile, 1}) > 0;
}

ScriptValue call_set_tiles(ScriptCall& call, const GroundContext& context) {
    const Pixel first = read_cell(call);
    const int columns = call.whole("columns", 1, max_coordinate_px);
    std::vector<double> tiles;
    call.list("tiles", [&](ScriptCall& tile) { tiles.push_back(read_tile_number(tile)); });
    call.spend(2 * std::ssize(tiles));
    return static_cast<std::int64_t>(set_tiles(call, context, first, columns, tiles));
}

}  // namespace

std::uint32_t tile_number(const Level& level, std::uint32_t kind) {
    return TileNumbers(level).of_cell(kind + 1);
}

std::span<const RulesFunction> level_functions() {
    static constexpr std::array functions{
        rules_function<call_objects>("objects"),
        rules_function<call_solid_at>("solid_at"),
        rules_function<call_carve_polygon>("carve_polygon"),
        rules_function<call_fill_polygon>("fill_polygon"),
        rules_function<call_tile>("tile"),
        rules_function<call_set_tile>("set_tile"),
        rules_function<call_set_tiles>("set_tiles"),
        rules_function<call_noise>("noise"),
        rules_function<call_with_noise<NoiseBand::Use::carve>>("carve_noise"),
        rules_function<call_with_noise<NoiseBand::Use::fill>>("fill_noise")};
    return functions;
}

}  // namespace rubble
