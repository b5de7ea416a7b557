#include "common/protocol/level_check.h"

#include <algorithm>
#include <array>

#include "common/core/error.h"
#include "common/core/png.h"
#include "common/core/text.h"
#include "common/world/setting_fields.h"

namespace rubble {
namespace {

constexpr double max_angle_deg = 1e6;
constexpr double max_parallax = 1'000;
constexpr double max_weight = 10'000;
constexpr double max_friction = 100;
constexpr int max_prop_health = 1'000'000;
constexpr std::size_t max_overrides = 64;

/// NaN is in no range.
void require_range(std::string_view what, double value, double low, double high) {
    if (value >= low && value <= high) return;
    throw InputError("{} is {}, and must be from {} to {}", what, value, low, high);
}

void require_at_most(std::string_view what, std::uint64_t count, std::uint64_t limit) {
    if (count > limit) throw InputError("there are {} {}, and the limit is {}", count, what, limit);
}

void require_place(std::string_view what, double x, double y, double reach = max_coordinate_px) {
    require_range(what, x, -reach, reach);
    require_range(what, y, -reach, reach);
}

void require_place(std::string_view what, Vec2 point) {
    require_place(what, point.x, point.y);
}

void require_rect(std::string_view what, Rect rect, int min_side, int max_side, int reach) {
    if (std::min(rect.width, rect.height) < min_side || std::max(rect.width, rect.height) > max_side) {
        throw InputError("{} is {} by {}, and each side must be from {} to {}", what, rect.width, rect.height,
                         min_side, max_side);
    }
    const std::string corner = fmt::format("a corner of {}", what);
    require_place(corner, rect.x, rect.y, reach);
    require_place(corner, rect.right(), rect.bottom(), reach);
}

void require_points(std::string_view what, const Polygon& points) {
    require_at_most("points", points.size(), max_polygon_points);
    for (const Vec2 point : points) require_place(what, point);
}

void require_label(std::string_view name) {
    require_at_most("bytes in its name", name.size(), max_label_bytes);
}

template <typename Enum>
void require_choice(std::string_view what, Enum value, Enum last) {
    require_range(what, static_cast<int>(value), 0, static_cast<int>(last));
}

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
        require_at_most("pixels in its pictures", picture_pixels_, max_level_picture_pixels);
        require_at_most("chunks in its tiles' masks", tile_chunks_, max_level_tile_chunks);
        require_at_most("cells in its layers", cells_, max_level_cells);
        require_at_most("pixels in its breakable tiles", breakable_pixels_, max_level_breakable_pixels);
        require_at_most("figures", figures_, max_level_figures);
        require_at_most("convex parts in its bodies", parts_, max_level_parts);
    }

private:
    template <typename Item>
    void check_each(std::string_view noun, const std::vector<Item>& items, std::size_t limit) {
        if (items.size() > limit) require_at_most(fmt::format("{}s", noun), items.size(), limit);
        for (std::size_t index = 0; index < items.size(); ++index) {
            try {
                if constexpr (requires { items[index].name; }) require_label(items[index].name);
                check(items[index]);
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
        if (sprite.picture >= level_.pictures.size())
            throw InputError("there is no picture {}", sprite.picture);
        const Picture& picture = level_.pictures[sprite.picture];
        require_rect("its sprite", sprite.source, 1, max_image_side_px, max_image_side_px);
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
        tile_chunks_ += tile.shape.chunks().size() + tile.opaque.chunks().size();
    }

    void check(const Figure& figure) {
        require_place("its origin", figure.origin);
        require_range("its angle", figure.angle_deg, -max_angle_deg, max_angle_deg);
        if (figure.sprite) check(*figure.sprite);
        require_place("its box's corner", figure.box_corner);
        require_place("its box's size", figure.box_size);
        require_points("a point of its outline", figure.outline);
        ++figures_;
    }

    void check(const Layer& layer) {
        require_choice("its kind", layer.kind, LayerKind::generated);
        require_choice("its role", layer.role, Role::solid);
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
    }

    void check(const PropDefinition& prop) {
        require_choice("its class", prop.kind, PropClass::enemy);
        check_body(prop.centre, prop.angle_deg, prop.weight, prop.shape);
        require_range("its friction", prop.friction, 0, max_friction);
        require_range("its health", prop.health, 0, max_prop_health);
    }

    static void check(const Spawn& spawn) {
        require_place("its place", spawn.centre.x, spawn.centre.y);
        require_range("its team", spawn.team, 0, max_teams);
    }

    static void check(const Zone& zone) { require_points("a point of its outline", zone.outline); }

    const Level& level_;
    Settings scratch_;
    std::uint64_t picture_pixels_ = 0;
    std::uint64_t tile_chunks_ = 0;
    std::uint64_t cells_ = 0;
    std::uint64_t breakable_pixels_ = 0;
    std::uint64_t figures_ = 0;
    std::uint64_t parts_ = 0;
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

void check_setup(const MatchSetup& setup) {
    check_level(*setup.level);
    check_weapons(setup.settings.weapons);
    for (const Weapon& weapon : setup.settings.weapons) {
        require_at_most("bytes in a weapon's name", weapon.name.size(), max_name_bytes);
    }
    if (!setup.rules) return;
    require_at_most("bytes in the rules' name", setup.rules->name.size(), max_label_bytes);
    require_at_most("bytes in the rules", setup.rules->source.size(), max_script_bytes);
}

}  // namespace rubble
