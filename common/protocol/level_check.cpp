#include "common/protocol/level_check.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/core/error.h"
#include "common/core/png.h"
#include "common/core/text.h"
#include "common/protocol/level_check_values.h"
#include "common/world/arguments.h"
#include "common/world/setting_fields.h"

namespace rubble {
namespace {

using namespace level_values;

constexpr double max_angle_deg = 1e6;
constexpr double max_parallax = 1'000;
constexpr double max_weight = 10'000;
constexpr double max_friction = 100;
constexpr std::size_t max_overrides = 64;

/// A PNG's first 24 bytes are its signature and its IHDR chunk's length, type, width and height.
bool png_header_agrees(const Picture& picture) {
    constexpr std::array<std::uint8_t, 16> start{0x89, 'P', 'N', 'G', 13,  10,  26,  10,
                                                 0,    0,   0,   13,  'I', 'H', 'D', 'R'};
    const Bytes& png = picture.png;
    const auto number_at = [&](std::size_t at) {
        return std::int64_t{png[at]} << 24 | png[at + 1] << 16 | png[at + 2] << 8 | png[at + 3];
    };
    return png.size() >= 24 && std::equal(start.begin(), start.end(), png.begin()) &&
           number_at(16) == picture.width && number_at(20) == picture.height;
}

class LevelChecker {
public:
    explicit LevelChecker(const Level& level) : level_(level) {}

    void check_all() {
        check_frame();
        check_each("picture", level_.pictures, max_pictures);
        check_each("tile kind", level_.tile_kinds, max_tile_kinds);
        check_each("layer", level_.layers, max_layers);
        check_each("seesaw", level_.seesaws, max_seesaws);
        check_each("prop", level_.props, max_props);
        check_each("spawn", level_.spawns, max_spawns);
        check_each("zone", level_.zones, max_zones);
        check_each("anchor", level_.anchors, max_anchors,
                   [](const Polygon& area) { require_points("a point", area); });
        check_each("joint", level_.joints, max_level_joints);
        check_each("material", level_.materials, max_materials);
        check_each("kind", level_.kinds, max_entity_kinds);
        check_each("sprite sheet", level_.sprite_sheets, max_sprite_sheets);
        check_each("display item", level_.display, max_display_items);
        check_each("object", level_.objects, max_objects);
        check_ground_materials();
        check(level_.presentation);
        check_totals();
    }

    void check_added(const Assets& assets) {
        checks_indices_ = false;
        check_each("picture", assets.pictures, max_pictures);
        check_each("prop", assets.props, max_props);
        check_totals();
    }

private:
    void check_totals() const {
        require_at_most("frames in its animations", frames_, max_level_frames);
        require_at_most("pixels in its pictures", picture_pixels_, max_level_picture_pixels);
        require_at_most("chunks in its tiles' masks", tile_chunks_, max_level_tile_chunks);
        require_at_most("cells in its layers", cells_, max_level_cells);
        require_at_most("pixels in its breakable tiles", breakable_pixels_, max_level_breakable_pixels);
        require_at_most("figures", figures_, max_level_figures);
        require_at_most("convex parts in its bodies", parts_, max_level_parts);
    }

    template <typename Item>
    void check_each(std::string_view noun, const std::vector<Item>& items, std::size_t limit) {
        check_each(noun, items, limit, [this](const Item& item) { this->check(item); });
    }

    template <typename Item, typename Check>
    static void check_each(std::string_view noun, const std::vector<Item>& items, std::size_t limit,
                           Check check_one) {
        if (items.size() > limit) require_at_most(fmt::format("{}s", noun), items.size(), limit);
        for (std::size_t index = 0; index < items.size(); ++index) {
            try {
                if constexpr (requires { items[index].name; }) require_label(items[index].name);
                check_one(items[index]);
            } catch (const InputError& error) {
                throw InputError("{} {}: {}", noun, label(items[index], index), error.what());
            }
        }
    }

    template <typename Item>
    static std::string label(const Item& item, std::size_t index) {
        if constexpr (requires { item.name; }) {
            if (!item.name.empty())
                return fmt::format("\"{}\"", printable(cut_to(item.name, max_name_bytes)));
        }
        return std::to_string(index);
    }

    void check_frame() const {
        require_label(level_.name);
        require_rect("its area", level_.bounds, 1, max_level_side_px, max_coordinate_px);
        require_range("the tile width", level_.tile_width, 1, max_tile_side_px);
        require_range("the tile height", level_.tile_height, 1, max_tile_side_px);
        require_place("the parallax origin", level_.parallax_origin);
        const Rect area = level_.terrain.area();
        check_mask_area(area);
        if (level_.solid.area() != area || intersection(area, level_.bounds) != level_.bounds) {
            throw InputError("its terrain and its solids must cover one area, which holds its bounds");
        }
        if (level_.platforms.area() != area && level_.platforms.area() != Rect{})
            throw InputError("its platforms must cover the same area as its terrain");
    }

    void check_material(MaterialId id) const {
        if (id != 0 && checks_indices_) require_index("material", id - 1, level_.materials.size());
    }

    void check_ground_materials() const {
        const std::vector<Mask>& planes = level_.ground_materials.planes;
        require_at_most("masks of materials", planes.size(), material_id_bits);
        if (planes.empty()) return;
        for (const Mask& plane : planes) {
            if (plane.area() != level_.terrain.area())
                throw InputError("its materials must cover the same area as its terrain");
        }
        // Compares 64 ids at a time with the highest, from the lowest bit up.
        const std::size_t highest = level_.materials.size();
        if (highest >> planes.size() != 0) return;
        for (std::size_t word = 0; word < planes[0].chunks().size() * chunk_side_px; ++word) {
            std::uint64_t above = 0;
            for (std::size_t bit = 0; bit < planes.size(); ++bit) {
                const std::uint64_t row = planes[bit].chunks()[word / chunk_side_px][word % chunk_side_px];
                above = (highest >> bit & 1) != 0 ? above & row : above | row;
            }
            if (above != 0) throw InputError("some of its ground has a material that it does not list");
        }
    }

    void check(const AnimationFrame& frame) {
        check(frame.sprite);
        require_range("its duration", frame.duration_ms, 1, max_frame_duration_ms);
        ++frames_;
    }

    void check(const Picture& picture) {
        require_rect("it", {0, 0, picture.width, picture.height}, 1, max_image_side_px, max_image_side_px);
        const std::int64_t pixels = std::int64_t{picture.width} * picture.height;
        require_at_most("pixels", pixels, max_image_pixels);
        if (!png_header_agrees(picture)) {
            throw InputError("it is not a PNG of {} by {}", picture.width, picture.height);
        }
        picture_pixels_ += pixels;
    }

    void check(const Sprite& sprite) const {
        require_rect("its sprite", sprite.source, 1, max_image_side_px, max_image_side_px);
        if (!checks_indices_) return;
        require_index("picture", sprite.picture, level_.pictures.size());
        const Picture& picture = level_.pictures[sprite.picture];
        if (intersection(sprite.source, {0, 0, picture.width, picture.height}) != sprite.source) {
            throw InputError("its sprite reaches outside picture {}", sprite.picture);
        }
    }

    void check(const Override& setting) { setting_field(setting.key).set(scratch_, setting.value); }

    void check(const TileKind& tile) {
        constexpr int reach_px = 2 * max_tile_side_px;
        check(tile.sprite);
        require_rect("its box", tile.box, 1, max_tile_side_px, reach_px);
        require_rect("its shape", tile.shape.area(), 0, max_tile_side_px, reach_px);
        require_rect("its opaque part", tile.opaque.area(), 0, max_tile_side_px, reach_px);
        check_each("override", tile.overrides, max_overrides);
        check_material(tile.material);
        check_each("frame", tile.frames, max_level_frames);
        tile_chunks_ += tile.shape.chunks().size() + tile.opaque.chunks().size();
    }

    void check(const Figure& figure) {
        require_place("its origin", figure.origin);
        require_range("its angle", figure.angle_deg, -max_angle_deg, max_angle_deg);
        if (figure.sprite) check(*figure.sprite);
        require_place("its box's corner", figure.box_corner);
        require_place("its box's size", figure.box_size);
        require_points("a point of its outline", figure.outline);
        if (figure.animation != 0 && checks_indices_)
            require_index("tile kind", figure.animation - 1, level_.tile_kinds.size());
        ++figures_;
    }

    void check(const Layer& layer) {
        require_choice("its kind", layer.kind, LayerKind::generated);
        require_choice("its role", layer.role, Role::platform);
        require_range("its opacity", layer.opacity, 0, 1);
        require_place("its parallax", layer.parallax.x, layer.parallax.y, max_parallax);
        require_place("its offset", layer.offset.x, layer.offset.y);
        check_cells(layer);
        check_each("figure", layer.figures, max_level_figures);
    }

    void check_cells(const Layer& layer) {
        const Rect grid = layer.grid;
        require_rect("its grid", grid, 0, max_coordinate_px, max_coordinate_px);
        for (const Pixel cell : {Pixel{grid.x, grid.y}, Pixel{grid.right(), grid.bottom()}}) {
            const Pixel corner = level_.cell_corner(layer, cell);
            require_place("a corner of its cells", corner.x, corner.y);
        }
        if (std::ssize(layer.cells) != std::int64_t{grid.width} * grid.height) {
            throw InputError("{} cells do not fill {} by {}", layer.cells.size(), grid.width, grid.height);
        }
        cells_ += layer.cells.size();
        for (const std::uint32_t cell : layer.cells) {
            if (cell > level_.tile_kinds.size()) throw InputError("there is no tile kind {}", cell - 1);
            if (cell == 0 || layer.role != Role::breakable) continue;
            const Rect shape = level_.tile_kinds[cell - 1].shape.area();
            breakable_pixels_ += std::int64_t{shape.width} * shape.height;
        }
    }

    void check(const Polygon& part) {
        require_points("a corner", part);
        if (!is_usable_part(part)) throw InputError("it is too small, too thin or not convex");
        ++parts_;
    }

    void check_body(Vec2 centre, float angle_deg, float weight, const BodyShape& shape) {
        require_place("its place", centre);
        require_range("its angle", angle_deg, -max_angle_deg, max_angle_deg);
        require_range("its weight", weight, 0, max_weight);
        if (shape.parts.empty()) throw InputError("it has no shape");
        check_each("part", shape.parts, max_body_parts);
        check_each("figure", shape.figures, max_level_figures);
    }

    void check(const SeesawDefinition& seesaw) {
        require_choice("its mode", seesaw.mode, SeesawMode::rigid);
        check_body(seesaw.pivot, seesaw.angle_deg, seesaw.weight, seesaw.shape);
        require_points("a point of its path", seesaw.path);
        require_range("its travel speed", seesaw.travel_px_per_s, 0, max_speed_px_per_s);
        check_each("override", seesaw.overrides, max_overrides);
        check_material(seesaw.material);
    }

    void check(const PropDefinition& prop) {
        require_choice("its class", prop.kind, PropClass::enemy);
        check_body(prop.centre, prop.angle_deg, prop.weight, prop.shape);
        require_range("its friction", prop.friction, 0, max_friction);
        require_range("its health", prop.health, health_range);
        check_material(prop.material);
        if (prop.user_kind && checks_indices_) require_index("kind", *prop.user_kind, level_.kinds.size());
    }

    void check(const EntityKind& kind) {
        require_choice("its body", kind.body, KindBody::dynamic);
        require_place("its size", kind.size);
        check_body({}, 0, kind.weight, kind.shape);
        require_range("its friction", kind.friction, friction_range);
        check_material(kind.material);
        require_range("its health", kind.health, health_range);
        if (kind.sheet) check(*kind.sheet);
    }

    static void check(const Spawn& spawn) {
        require_place("its place", spawn.centre.x, spawn.centre.y);
        require_range("its team", spawn.team, 0, max_teams);
    }

    static void check(const Zone& zone) {
        require_points("a point of its outline", zone.outline);
        require_range("its gravity scale", zone.gravity_scale, gravity_scale_range);
        require_range("its drag", zone.drag, drag_range);
        require_range("its buoyancy", zone.buoyancy, buoyancy_range);
    }

    void check(const Material& material) const {
        if (material.texture) check(*material.texture);
        require_range("its edge", material.edge_px, {0, max_edge_px});
        require_range("its health", material.health, health_range);
        require_range("its hardness", material.hardness, hardness_range);
        require_range("its friction", material.friction.value_or(0), friction_range);
        require_range("its bounce", material.bounce.value_or(0), bounce_range);
        require_range("its density", material.density, density_range);
        require_range("its strength", material.strength.value_or(min_strength_px), strength_range);
    }

    void check(const JointDefinition& joint) const {
        require_choice("its kind", joint.kind, JointKind::slider);
        for (const JointEnd& end : {joint.a, joint.b}) {
            require_choice("what holds an end", end.holder, JointHolder::seesaw);
            if (end.holder == JointHolder::prop) require_index("prop", end.index, level_.props.size());
            if (end.holder == JointHolder::seesaw) require_index("seesaw", end.index, level_.seesaws.size());
            require_place("an end", end.point);
            require_place("the ground under an end", to_vec(end.ground_pixel));
        }
        if (joint.a.holder < JointHolder::prop ||
            (joint.a.holder == joint.b.holder && joint.a.index == joint.b.index))
            throw InputError("it must join a body to something else");
        require_range("the length of its axis", length(joint.axis), 0.99, 1.01);
        require_range("its length", joint.length_px, distance_range);
        require_range("its break force", joint.break_force, force_range);
        require_range("its motor's speed", joint.motor_speed, motor_speed_range);
        require_range("its motor's force", joint.motor_force, force_range);
        require_range("its stiffness", joint.stiffness_hz, stiffness_range);
        require_range("its damping", joint.damping, damping_range);
        require_range("its lower limit", joint.lower_limit, lower_limit_range);
        require_range("its upper limit", joint.upper_limit, upper_limit_range);
    }

    void check(const Clip& clip) {
        require_choice("its use", clip.use, ClipUse::fire);
        if (clip.frames.empty()) throw InputError("it has no frames");
        check_each("frame", clip.frames, max_level_frames);
    }

    void check(const SpriteSheet& sheet) {
        require_choice("its use", sheet.use, SheetUse::kind);
        require_place("its origin", sheet.origin);
        require_range("its scale", sheet.scale, sprite_scale_range);
        if (sheet.clips.empty() || sheet.clips[0].use != ClipUse::idle)
            throw InputError("it has no idle frames");
        check_each("clip", sheet.clips, max_sheet_clips);
    }

    static void check(const DisplayItem& item) {
        require_label(item.attribute);
        require_label(item.label);
    }

    static void require_shown(std::string_view what, std::string_view text, std::size_t max_bytes) {
        require_at_most(fmt::format("bytes in {}", what), text.size(), max_bytes);
        if (printable(text) != text) throw InputError("{} is not printable text", what);
    }

    static void check(const CustomControl& control) {
        check_command_name(control.name);
        require_shown("its key", control.key, max_key_bytes);
        require_shown("its label", control.label, max_label_bytes);
    }

    void check(const SoundClip& sound) {
        require_range("its rate", sound.sample_rate, min_sample_rate, max_sample_rate);
        require_range("its number of samples", static_cast<double>(sound.samples.size()), 1,
                      max_sound_seconds * sound.sample_rate);
        sound_samples_ += sound.samples.size();
    }

    void check(const EffectSheet& effect) {
        require_range("its scale", effect.scale, sprite_scale_range);
        if (effect.frames.empty()) throw InputError("it has no frames");
        check_each("frame", effect.frames, max_asset_frames);
    }

    void check(const PanelPicture& picture) {
        if (picture.frames.empty()) throw InputError("it has no frames");
        check_each("frame", picture.frames, max_asset_frames);
    }

    void check(const Presentation& presentation) {
        require_shown("the title", presentation.title, max_text_bytes);
        std::string help = presentation.help;
        std::ranges::replace(help, '\n', ' ');
        require_shown("the help", help, max_help_bytes);
        if (presentation.icon) require_index("picture", *presentation.icon, level_.pictures.size());
        check_each("team name", presentation.team_names, max_teams,
                   [](const std::string& name) { require_shown("it", name, max_name_bytes); });
        require_at_most("teams' colours", presentation.team_colors.size(), max_teams);
        check_each("control", presentation.controls, max_custom_controls);
        check_each("sound", presentation.sounds, max_named_assets);
        require_at_most("samples in its sounds", sound_samples_, max_sound_samples);
        check_each("effect", presentation.effects, max_named_assets);
        check_each("panel picture", presentation.pictures, max_named_assets);
    }

    /// An object that does nothing may lie anywhere.
    void check(const LevelObject& object) const {
        constexpr double reach_px = 1e15;
        require_choice("its shape", object.shape, ObjectShape::text);
        require_range("its angle", object.rotation_deg, -max_angle_deg, max_angle_deg);
        require_at_most("points", object.points.size(), max_polygon_points);
        for (const Vec2 point : object.points) require_place("a point", point.x, point.y, reach_px);
        for (const Vec2 pair : {object.position, object.size})
            require_place("its box", pair.x, pair.y, reach_px);
        if (object.prop) require_index("prop", *object.prop, level_.props.size());
        for (const Property& property : object.properties) {
            const double* number = std::get_if<double>(&property.value);
            if (number != nullptr && !std::isfinite(*number))
                throw InputError("a property is no finite number");
        }
    }

    const Level& level_;
    bool checks_indices_ = true;
    Settings scratch_;
    std::uint64_t picture_pixels_ = 0;
    std::uint64_t tile_chunks_ = 0;
    std::uint64_t cells_ = 0;
    std::uint64_t breakable_pixels_ = 0;
    std::uint64_t figures_ = 0;
    std::uint64_t parts_ = 0;
    std::uint64_t frames_ = 0;
    std::uint64_t sound_samples_ = 0;
};

}  // namespace

void check_mask_area(Rect area) {
    require_rect("its area", area, 0, max_level_side_px, max_coordinate_px);
    require_at_most("pixels in its area", std::int64_t{area.width} * area.height, max_level_pixels);
}

void check_level(const Level& level) {
    try {
        LevelChecker(level).check_all();
    } catch (const InputError& error) {
        throw InputError("in the level, {}", error.what());
    }
}

void check_assets(const Assets& assets) {
    try {
        const Level unknown;
        LevelChecker(unknown).check_added(assets);
    } catch (const InputError& error) {
        throw InputError("in what an edit adds, {}", error.what());
    }
}

void check_setup(const MatchSetup& setup) {
    check_level(*setup.level);
    check_weapons(setup.settings.weapons);
    for (const Weapon& weapon : setup.settings.weapons) {
        require_at_most("bytes in a weapon's name", weapon.name.size(), max_name_bytes);
    }
    if (!setup.rules) return;
    require_at_most("bytes in the rules' name", setup.rules->name.size(), max_label_bytes);
    require_at_most("bytes in the rules", setup.rules->source.size(), max_script_bytes);
    require_at_most("modules", setup.rules->modules.size(), max_script_modules);
    std::size_t module_bytes = 0;
    for (const auto& [name, source] : setup.rules->modules) {
        require_at_most("bytes in a module's name", name.size(), max_label_bytes);
        module_bytes += source.size();
    }
    require_at_most("bytes in the modules", module_bytes, max_module_bytes);
}

}  // namespace rubble
