#include "server/host/http/thumbnail.h"

#include "common/core/png.h"
#include "common/core/polygon.h"
#include "common/world/entity_lookup.h"

namespace rubble {

namespace {

constexpr Color map_sky{24, 32, 48, 255};
constexpr Color map_terrain{122, 92, 58, 255};
constexpr Color map_surface{106, 168, 79, 255};
constexpr Color map_solid{96, 104, 120, 255};
constexpr Color map_tile{200, 120, 88, 255};
constexpr Color map_seesaw{236, 204, 128, 255};
constexpr Color map_crate{208, 160, 80, 255};
constexpr Color map_enemy{192, 96, 208, 255};
constexpr std::array<Color, 8> map_players{{{80, 168, 255, 255},
                                            {255, 88, 88, 255},
                                            {112, 232, 120, 255},
                                            {255, 224, 72, 255},
                                            {208, 136, 255, 255},
                                            {80, 232, 224, 255},
                                            {255, 160, 64, 255},
                                            {255, 152, 200, 255}}};

class MapCanvas {
public:
    explicit MapCanvas(Rect world)
        : origin_(to_vec({world.x, world.y})),
          scale_(std::min({1.0F, 480.0F / world.width, 320.0F / world.height})),
          image_(std::max(1, round_to_int(world.width * scale_)),
                 std::max(1, round_to_int(world.height * scale_)), map_sky) {}

    void draw_ground(const World& world) {
        for (int y = 0; y < image_.height; ++y) {
            for (int x = 0; x < image_.width; ++x) {
                const Pixel at = pixel_at(to_world(x, y));
                if (world.level().platforms.at(at)) image_.at(x, y) = map_solid;
                if (!world.blocked().at(at)) continue;
                const bool on_top = y > 0 && image_.at(x, y - 1) == map_sky;
                const Color ground = on_top ? map_surface : map_terrain;
                const Color built = world.solid().at(at) ? map_solid : map_tile;
                image_.at(x, y) = world.terrain().at(at) ? ground : built;
            }
        }
    }

    /// However small it is, it covers at least `least_px` each way.
    void draw_box(Vec2 centre, Vec2 size, int least_px, Color color) {
        const int width = std::max(least_px, round_to_int(size.x * scale_));
        const int height = std::max(least_px, round_to_int(size.y * scale_));
        const Pixel middle = pixel_at(to_image(centre));
        fill({middle.x - width / 2, middle.y - height / 2, width, height}, color, [](Vec2) { return true; });
    }

    void draw_part(const Polygon& part, const Frame& frame, Color color) {
        Polygon placed;
        for (const Vec2 corner : part) placed.push_back(to_image(frame.to_world(corner)));
        fill(bounds_of(placed), color, [&](Vec2 point) { return contains(placed, point); });
    }

    void draw_piece(const Piece& piece, const Frame& frame) {
        const Rect box = piece.bounds(frame);
        const Polygon corners{to_image(to_vec({box.x, box.y})),
                              to_image(to_vec({box.right(), box.bottom()}))};
        const auto draw_mask = [&](const Mask& mask, Color color) {
            fill(bounds_of(corners), color, [&](Vec2 point) {
                return mask.at(pixel_at(piece.to_home(frame, origin_ + point * (1 / scale_))));
            });
        };
        if (!piece.tiles.empty()) draw_mask(piece.shape, map_tile);
        draw_mask(piece.terrain, map_terrain);
    }

    Image take() { return std::move(image_); }

private:
    Vec2 to_image(Vec2 world) const { return (world - origin_) * scale_; }
    Vec2 to_world(int x, int y) const { return origin_ + Vec2{x + 0.5F, y + 0.5F} * (1 / scale_); }

    template <typename Test>
    void fill(Rect box, Color color, const Test& covers) {
        box = intersection(box, {0, 0, image_.width, image_.height});
        for (int y = box.y; y < box.bottom(); ++y) {
            for (int x = box.x; x < box.right(); ++x) {
                if (covers(Vec2{x + 0.5F, y + 0.5F})) image_.at(x, y) = color;
            }
        }
    }

    Vec2 origin_;
    float scale_;
    Image image_;
};

void draw_map_bodies(MapCanvas& canvas, const World& world, const View& view) {
    for (const PieceView& loose : view.pieces) {
        if (const auto piece = world.piece(loose.id)) canvas.draw_piece(*piece, loose.pose.frame());
    }
    for (std::size_t at = 0; at < view.seesaws.size(); ++at) {
        for (const Polygon& part : world.level().seesaws[at].shape.parts)
            canvas.draw_part(part, view.seesaws[at].pose.frame(), map_seesaw);
    }
    for (const PropView& prop : view.props) {
        const std::vector<Polygon> plain_box{box_polygon(to_vec(prop.size) * -0.5F, to_vec(prop.size))};
        const auto shape = shape_of(prop, world);
        for (const Polygon& part : shape == nullptr ? plain_box : shape->parts) {
            canvas.draw_part(part, prop.pose.frame(), prop.kind == PropClass::enemy ? map_enemy : map_crate);
        }
    }
}

Image draw_thumbnail(const Simulation& simulation) {
    const View& view = simulation.view();
    const Level& level = simulation.world().level();
    MapCanvas canvas(level.bounds);
    canvas.draw_ground(simulation.world());
    draw_map_bodies(canvas, simulation.world(), view);
    for (const BurstView& burst : view.bursts) {
        for (const BlockView& block : burst.blocks) {
            canvas.draw_box(to_vec({block.x, block.y}) * (1.0F / block_steps_per_px), {4, 4}, 1, map_tile);
        }
    }
    const CharacterSettings& body = simulation.setup().settings.character;
    const std::vector<Color>& team_colors = level.presentation.team_colors;
    for_each_character(view, [&](const CharacterView& character) {
        if (!character.alive) return;
        const std::size_t side = character.team > 0 ? character.team - 1 : character.slot;
        const bool has_own_color = character.team > 0 && side < team_colors.size();
        canvas.draw_box(to_vec(character.state.centre), to_vec({body.width, body.height}), 4,
                        has_own_color ? team_colors[side] : map_players[side % map_players.size()]);
    });
    for (const ProjectileView& projectile : view.projectiles) {
        canvas.draw_box(to_vec(projectile.position) * (1.0F / subpixels_per_px), {4, 4}, 2, white);
    }
    return canvas.take();
}

}  // namespace

std::string ThumbnailCache::png_of(const std::shared_ptr<HostedRoom>& room) {
    constexpr Duration lifetime = std::chrono::milliseconds(500);
    const std::uint64_t match = room->status().stats.matches;
    {
        const std::lock_guard lock(mutex_);
        const Instant now = std::chrono::steady_clock::now();
        std::erase_if(entries_, [&](const auto& entry) { return now - entry.second.drawn_at > lifetime; });
        const auto entry = entries_.find(room);
        if (entry != entries_.end() && entry->second.match == match) return entry->second.png;
    }
    Image image;
    room->inspect([&](const Room& shown) { image = draw_thumbnail(shown.simulation()); });
    // Encoding under the lock keeps it to one core, whatever the number of rooms.
    const std::lock_guard lock(mutex_);
    std::string png(text_of(encode_png(image)));
    entries_[room] = {std::chrono::steady_clock::now(), match, png};
    return png;
}

}  // namespace rubble
