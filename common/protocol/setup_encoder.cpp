#include "common/core/compression.h"
#include "common/protocol/setup_codec.h"
#include "common/world/setting_fields.h"
#include "schema/level_generated.h"

namespace rubble {
namespace {

namespace stored = fb::level;

/// Each table's children are written one a statement, so that every compiler gives the same bytes.
class SetupEncoder {
public:
    Bytes level_alone(const Level& level) { return finish(stored::CreateSetup(out_, put(level))); }

    Bytes whole(const MatchSetup& setup, Audience audience) {
        const auto level = put(*setup.level);
        const auto settings = put_fields(setting_fields(), setup.settings);
        const auto weapons = put_each(setup.settings.weapons);
        if (audience == Audience::client) return finish(stored::CreateSetup(out_, level, settings, weapons));
        const auto rules = setup.rules ? put(*setup.rules) : 0;
        return finish(stored::CreateSetup(out_, level, settings, weapons, setup.seed, rules));
    }

private:
    template <typename Table>
    using Offset = flatbuffers::Offset<Table>;
    template <typename Table>
    using List = Offset<flatbuffers::Vector<Offset<Table>>>;

    Bytes finish(Offset<stored::Setup> root) {
        stored::FinishSetupBuffer(out_, root);
        return compress({out_.GetBufferPointer(), out_.GetSize()});
    }

    static stored::Point flat(Vec2 v) { return {v.x, v.y}; }
    static stored::Pixel flat(Pixel p) { return {p.x, p.y}; }
    static stored::Rect flat(Rect r) { return {r.x, r.y, r.width, r.height}; }
    static stored::Color flat(Color c) { return {c.red, c.green, c.blue, c.alpha}; }
    static stored::Sprite flat(const Sprite& s) {
        return {s.picture, flat(s.source), s.flips.horizontal, s.flips.vertical, s.flips.diagonal};
    }

    /// The address lasts until the end of the statement that makes it.
    template <typename Struct>
    static const Struct* address(const Struct& value) {
        return &value;
    }

    Offset<flatbuffers::Vector<const stored::Point*>> put_points(const Polygon& polygon) {
        std::vector<stored::Point> points;
        for (const Vec2 point : polygon) points.push_back(flat(point));
        return out_.CreateVectorOfStructs(points);
    }

    template <typename Owner>
    List<stored::Setting> put_fields(std::span<const Field<Owner>> fields, const Owner& owner) {
        std::vector<Offset<stored::Setting>> settings;
        for (const auto& field : fields)
            settings.push_back(put(Override{std::string(field.key), field.get(owner)}));
        return out_.CreateVector(settings);
    }

    Offset<stored::Setting> put(const Override& setting) {
        return stored::CreateSetting(out_, out_.CreateString(setting.key), setting.value);
    }

    Offset<stored::Weapon> put(const Weapon& weapon) {
        const auto name = out_.CreateString(weapon.name);
        const auto settings = put_fields(weapon_fields(), weapon);
        return stored::CreateWeapon(out_, name, settings, out_.CreateString(weapon.fragment));
    }

    Offset<stored::Rules> put(const Script& script) {
        const auto name = out_.CreateString(script.name);
        return stored::CreateRules(out_, name, out_.CreateString(script.source));
    }

    Offset<stored::Mask> put(const Mask& mask) {
        const auto chunks = mask.chunks();
        std::uint64_t* words = nullptr;
        const auto rows = out_.CreateUninitializedVector(chunks.size() * chunk_side_px, &words);
        if (!chunks.empty()) std::memcpy(words, chunks.data(), chunks.size_bytes());
        return stored::CreateMask(out_, address(flat(mask.area())), rows);
    }

    Offset<stored::Polygon> put(const Polygon& polygon) {
        return stored::CreatePolygon(out_, put_points(polygon));
    }

    Offset<stored::Picture> put(const Picture& picture) {
        return stored::CreatePicture(out_, picture.width, picture.height, out_.CreateVector(picture.png),
                                     picture.color_key ? address(flat(*picture.color_key)) : nullptr);
    }

    Offset<stored::TileKind> put(const TileKind& tile) {
        const auto shape = put(tile.shape);
        const auto opaque = put(tile.opaque);
        return stored::CreateTileKind(out_, address(flat(tile.sprite)), address(flat(tile.box)), shape,
                                      opaque, put_each(tile.overrides));
    }

    Offset<stored::Figure> put(const Figure& figure) {
        return stored::CreateFigure(out_, address(flat(figure.origin)), figure.angle_deg,
                                    figure.sprite ? address(flat(*figure.sprite)) : nullptr,
                                    address(flat(figure.box_corner)), address(flat(figure.box_size)),
                                    put_points(figure.outline), address(flat(figure.color)));
    }

    Offset<stored::Layer> put(const Layer& layer) {
        const auto name = out_.CreateString(layer.name);
        const auto cells = out_.CreateVector(layer.cells);
        return stored::CreateLayer(out_, name, static_cast<stored::LayerKind>(layer.kind),
                                   static_cast<stored::Role>(layer.role), layer.visible, layer.opacity,
                                   address(flat(layer.tint)), address(flat(layer.parallax)), layer.repeat_x,
                                   layer.repeat_y, address(flat(layer.offset)), address(flat(layer.grid)),
                                   cells, put_each(layer.figures));
    }

    Offset<stored::BodyShape> put(const BodyShape& shape) {
        const auto parts = put_each(shape.parts);
        return stored::CreateBodyShape(out_, parts, put_each(shape.figures));
    }

    Offset<stored::Seesaw> put(const SeesawDefinition& seesaw) {
        const auto name = out_.CreateString(seesaw.name);
        const auto shape = put(seesaw.shape);
        const auto path = put_points(seesaw.path);
        return stored::CreateSeesaw(out_, name, static_cast<stored::SeesawMode>(seesaw.mode),
                                    address(flat(seesaw.pivot)), seesaw.angle_deg, shape, path,
                                    seesaw.path_loops, seesaw.travel_px_per_s, seesaw.weight,
                                    put_each(seesaw.overrides));
    }

    Offset<stored::Prop> put(const PropDefinition& prop) {
        const auto name = out_.CreateString(prop.name);
        return stored::CreateProp(out_, name, static_cast<stored::PropClass>(prop.kind),
                                  address(flat(prop.centre)), prop.angle_deg, put(prop.shape), prop.weight,
                                  prop.friction, prop.health);
    }

    Offset<stored::Spawn> put(const Spawn& spawn) {
        return stored::CreateSpawn(out_, address(flat(spawn.centre)), spawn.team);
    }

    Offset<stored::Zone> put(const Zone& zone) {
        const auto name = out_.CreateString(zone.name);
        return stored::CreateZone(out_, name, put_points(zone.outline));
    }

    Offset<stored::Level> put(const Level& level) {
        const auto name = out_.CreateString(level.name);
        const auto pictures = put_each(level.pictures);
        const auto tile_kinds = put_each(level.tile_kinds);
        const auto layers = put_each(level.layers);
        const auto terrain = put(level.terrain);
        const auto solid = put(level.solid);
        const auto seesaws = put_each(level.seesaws);
        const auto props = put_each(level.props);
        const auto spawns = put_each(level.spawns);
        return stored::CreateLevel(out_, name, address(flat(level.bounds)), level.tile_width,
                                   level.tile_height,
                                   level.background ? address(flat(*level.background)) : nullptr,
                                   address(flat(level.parallax_origin)), level.draws_leftwards,
                                   level.draws_upwards, level.object_count, pictures, tile_kinds, layers,
                                   terrain, solid, seesaws, props, spawns, put_each(level.zones));
    }

    template <typename Item>
    auto put_each(const std::vector<Item>& items) -> Offset<flatbuffers::Vector<decltype(put(items[0]))>> {
        std::vector<decltype(put(items[0]))> tables;
        tables.reserve(items.size());
        for (const Item& item : items) tables.push_back(put(item));
        return out_.CreateVector(tables);
    }

    flatbuffers::FlatBufferBuilder out_;
};

}  // namespace

Bytes encode_setup(const MatchSetup& setup, Audience audience) {
    return SetupEncoder().whole(setup, audience);
}

Bytes encode_level(const Level& level) {
    return SetupEncoder().level_alone(level);
}

}  // namespace rubble
