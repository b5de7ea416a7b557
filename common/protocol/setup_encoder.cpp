#include <algorithm>
#include <cstring>

#include "common/core/compression.h"
#include "common/protocol/flat.h"
#include "common/protocol/setup_codec.h"
#include "common/world/setting_fields.h"
#include "schema/level_generated.h"

namespace rubble {
namespace {

namespace stored = fb::level;

/// Each table's children are written one a statement, so that every compiler gives the same bytes.
class SetupEncoder {
public:
    Bytes level_alone(const Level& level) {
        return finish(stored::CreateSetup(out_, put(level, Audience::recording)));
    }

    Bytes whole(const MatchSetup& setup, Audience audience) {
        const auto level = put(*setup.level, audience);
        const auto settings = put_fields(setting_fields(), setup.settings);
        const auto weapons = put_each(setup.settings.weapons);
        if (audience == Audience::client) return finish(stored::CreateSetup(out_, level, settings, weapons));
        const auto rules = setup.rules ? put(*setup.rules) : 0;
        return finish(stored::CreateSetup(out_, level, settings, weapons, setup.seed, rules));
    }

    Bytes added(const Assets& assets) {
        const auto pictures = put_any(assets.pictures);
        out_.Finish(stored::CreateAssets(out_, pictures, put_any(assets.props)));
        return compress({out_.GetBufferPointer(), out_.GetSize()});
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

    static stored::AnimationFrame flat(const AnimationFrame& f) { return {flat(f.sprite), f.duration_ms}; }
    static stored::JointEnd flat(const JointEnd& end) {
        return {static_cast<stored::JointHolder>(end.holder), end.index, flat(end.point),
                flat(end.ground_pixel)};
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

    Offset<flatbuffers::Vector<const stored::AnimationFrame*>> put_frames(
        const std::vector<AnimationFrame>& frames) {
        return flat::write_list(out_, frames, [](const AnimationFrame& frame) { return flat(frame); });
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
        const auto modules = flat::write_list(out_, script.modules, [this](const auto& module) {
            const auto name = out_.CreateString(module.first);
            return stored::CreateModule(out_, name, out_.CreateString(module.second));
        });
        const auto name = out_.CreateString(script.name);
        return stored::CreateRules(out_, name, out_.CreateString(script.source), modules);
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
        const auto frames = put_frames(tile.frames);
        return stored::CreateTileKind(out_, address(flat(tile.sprite)), address(flat(tile.box)), shape,
                                      opaque, put_each(tile.overrides), tile.material, frames, tile.gid);
    }

    Offset<stored::Figure> put(const Figure& figure) {
        return stored::CreateFigure(out_, address(flat(figure.origin)), figure.angle_deg,
                                    figure.sprite ? address(flat(*figure.sprite)) : nullptr,
                                    address(flat(figure.box_corner)), address(flat(figure.box_size)),
                                    put_points(figure.outline), address(flat(figure.color)),
                                    figure.animation);
    }

    Offset<stored::Layer> put(const Layer& layer) {
        const auto name = out_.CreateString(layer.name);
        const auto cells = out_.CreateVector(layer.cells);
        return stored::CreateLayer(out_, name, static_cast<stored::LayerKind>(layer.kind),
                                   static_cast<stored::Role>(layer.role), layer.visible, layer.opacity,
                                   address(flat(layer.tint)), address(flat(layer.parallax)), layer.repeat_x,
                                   layer.repeat_y, address(flat(layer.offset)), address(flat(layer.grid)),
                                   cells, put_each(layer.figures), static_cast<stored::Decor>(layer.decor));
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
                                    put_each(seesaw.overrides), seesaw.hits_ground, seesaw.material);
    }

    Offset<stored::Prop> put(const PropDefinition& prop) {
        const auto name = out_.CreateString(prop.name);
        return stored::CreateProp(out_, name, static_cast<stored::PropClass>(prop.kind),
                                  address(flat(prop.centre)), prop.angle_deg, put(prop.shape), prop.weight,
                                  prop.friction, prop.health, prop.material, prop.user_kind);
    }

    Offset<stored::Spawn> put(const Spawn& spawn) {
        return stored::CreateSpawn(out_, address(flat(spawn.centre)), spawn.team);
    }

    Offset<stored::Zone> put(const Zone& zone) {
        const auto name = out_.CreateString(zone.name);
        return stored::CreateZone(out_, name, put_points(zone.outline), zone.gravity_scale, zone.drag,
                                  zone.buoyancy, zone.climb, zone.drawn);
    }

    Offset<stored::Joint> put(const JointDefinition& joint) {
        return stored::CreateJoint(out_, out_.CreateString(joint.name),
                                   static_cast<stored::JointKind>(joint.kind), address(flat(joint.a)),
                                   address(flat(joint.b)), address(flat(joint.axis)), joint.length_px,
                                   joint.break_force, joint.motor_speed, joint.motor_force,
                                   joint.stiffness_hz, joint.damping, joint.lower_limit, joint.upper_limit);
    }

    Offset<stored::Material> put(const Material& material) {
        return stored::CreateMaterial(out_, out_.CreateString(material.name), material.health,
                                      material.hardness, material.friction, material.bounce, material.density,
                                      material.texture ? address(flat(*material.texture)) : nullptr,
                                      material.color ? address(flat(*material.color)) : nullptr,
                                      material.edge ? address(flat(*material.edge)) : nullptr,
                                      material.edge_px, material.strength, material.is_loose);
    }

    Offset<stored::EntityKind> put(const EntityKind& kind) {
        const auto name = out_.CreateString(kind.name);
        const auto sheet = kind.sheet ? put(*kind.sheet) : Offset<stored::SpriteSheet>();
        return stored::CreateEntityKind(out_, name, static_cast<stored::KindBody>(kind.body),
                                        address(flat(kind.size)), put(kind.shape), kind.weight, kind.friction,
                                        kind.material, kind.is_in_front, sheet, kind.health, kind.is_upright);
    }

    Offset<stored::Clip> put(const Clip& clip) {
        const auto name = clip.name.empty() ? Offset<flatbuffers::String>() : out_.CreateString(clip.name);
        return stored::CreateClip(out_, static_cast<stored::ClipUse>(clip.use), put_frames(clip.frames),
                                  name);
    }

    Offset<stored::SpriteSheet> put(const SpriteSheet& sheet) {
        const auto name = out_.CreateString(sheet.name);
        return stored::CreateSpriteSheet(out_, static_cast<stored::SheetUse>(sheet.use), name,
                                         address(flat(sheet.origin)), sheet.scale, put_each(sheet.clips));
    }

    Offset<stored::DisplayItem> put(const DisplayItem& item) {
        const auto key = out_.CreateString(item.attribute);
        return stored::CreateDisplayItem(out_, key, out_.CreateString(item.label));
    }

    Offset<stored::Property> put(const Property& property) {
        const auto name = out_.CreateString(property.name);
        if (const auto* text = std::get_if<std::string>(&property.value))
            return stored::CreateProperty(out_, name, out_.CreateString(*text));
        if (const auto* flag = std::get_if<bool>(&property.value))
            return stored::CreateProperty(out_, name, 0, *flag);
        if (const auto* integer = std::get_if<std::int64_t>(&property.value))
            return stored::CreateProperty(out_, name, 0, std::nullopt, 0, *integer);
        return stored::CreateProperty(out_, name, 0, std::nullopt, std::get<double>(property.value));
    }

    Offset<stored::Object> put(const LevelObject& object) {
        const auto name = flat::write_text(out_, object.name);
        const auto class_name = flat::write_text(out_, object.class_name);
        const auto layer = flat::write_text(out_, object.layer);
        const auto points = put_points(object.points);
        return stored::CreateObject(out_, object.id, name, class_name, layer,
                                    static_cast<stored::ObjectShape>(object.shape),
                                    address(flat(object.position)), address(flat(object.size)),
                                    object.rotation_deg, points, put_any(object.properties), object.prop);
    }

    Offset<stored::Control> put(const CustomControl& control) {
        const auto name = out_.CreateString(control.name);
        const auto key = flat::write_text(out_, control.key);
        return stored::CreateControl(out_, name, key, flat::write_text(out_, control.label),
                                     control.has_button);
    }

    /// Neighbouring samples are close, so zstd does better on the steps between them.
    Offset<stored::Sound> put(const SoundClip& sound) {
        const auto name = out_.CreateString(sound.name);
        const std::size_t count = sound.samples.size();
        Bytes steps(2 * count);
        for (std::size_t index = 0; index < count; ++index) {
            const int step = sound.samples[index] - (index == 0 ? 0 : sound.samples[index - 1]);
            steps[index] = static_cast<std::uint8_t>(step);
            steps[count + index] = static_cast<std::uint8_t>(step >> 8);
        }
        return stored::CreateSound(out_, name, sound.sample_rate, out_.CreateVector(steps));
    }

    Offset<stored::Effect> put(const EffectSheet& effect) {
        const auto name = out_.CreateString(effect.name);
        return stored::CreateEffect(out_, name, put_frames(effect.frames), effect.scale);
    }

    Offset<stored::PanelPicture> put(const PanelPicture& picture) {
        const auto name = out_.CreateString(picture.name);
        return stored::CreatePanelPicture(
            out_, name,
            flat::write_list(out_, picture.frames, [](const Sprite& frame) { return flat(frame); }));
    }

    Offset<stored::Presentation> put(const Presentation& from) {
        if (from == Presentation()) return 0;
        const auto title = flat::write_text(out_, from.title);
        const auto help = flat::write_text(out_, from.help);
        const auto team_names = out_.CreateVectorOfStrings(from.team_names);
        const auto team_colors =
            flat::write_list(out_, from.team_colors, [](Color color) { return flat(color); });
        std::uint32_t hidden = 0;
        for (std::size_t bit = 0; bit < hud_parts.size(); ++bit)
            hidden |= (from.hud.*hud_parts[bit].second ? 0U : 1U) << bit;
        const auto controls = put_any(from.controls);
        const auto sounds = put_any(from.sounds);
        const auto effects = put_any(from.effects);
        return stored::CreatePresentation(out_, title, help, from.icon, team_names, team_colors, hidden,
                                          controls, sounds, effects, put_any(from.pictures));
    }

    Offset<stored::Level> put(const Level& level, Audience audience) {
        const auto name = out_.CreateString(level.name);
        const auto pictures = put_each(level.pictures);
        const auto tile_kinds = put_each(level.tile_kinds);
        const auto layers = put_each(level.layers);
        const auto terrain = put(level.terrain);
        const auto solid = put(level.solid);
        const auto seesaws = put_each(level.seesaws);
        const auto props = put_each(level.props);
        const auto spawns = put_each(level.spawns);
        const auto zones = put_each(level.zones);
        const auto platforms = level.platforms.area().empty() ? 0 : put(level.platforms);
        const auto anchors = put_any(level.anchors);
        const auto joints = put_any(level.joints);
        const auto materials = put_any(level.materials);
        const auto planes = put_any(level.ground_materials.planes);
        const auto kinds = put_any(level.kinds);
        const auto sheets = put_any(level.sprite_sheets);
        const auto display = put_any(level.display);
        const auto objects = audience == Audience::client ? 0 : put_any(level.objects);
        const auto presentation = put(level.presentation);
        return stored::CreateLevel(
            out_, name, address(flat(level.bounds)), level.tile_width, level.tile_height,
            level.background ? address(flat(*level.background)) : nullptr,
            address(flat(level.parallax_origin)), level.draws_leftwards, level.draws_upwards,
            level.object_count, pictures, tile_kinds, layers, terrain, solid, seesaws, props, spawns, zones,
            platforms, anchors, joints, materials, planes, kinds, sheets, display, objects, presentation);
    }

    template <typename Item>
    auto put_each(const std::vector<Item>& items) -> Offset<flatbuffers::Vector<decltype(put(items[0]))>> {
        std::vector<decltype(put(items[0]))> tables;
        tables.reserve(items.size());
        for (const Item& item : items) tables.push_back(put(item));
        return out_.CreateVector(tables);
    }

    /// An empty list is left out, so that a level pays nothing for what it does not use.
    template <typename Item>
    auto put_any(const std::vector<Item>& items) -> decltype(put_each(items)) {
        return items.empty() ? 0 : put_each(items);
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

Bytes encode_assets(const Assets& assets) {
    return SetupEncoder().added(assets);
}

}  // namespace rubble
