#include "server/sim/terrain/ground.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "common/core/polygon.h"
#include "common/world/disc.h"
#include "common/world/limits.h"
#include "common/world/setting_fields.h"
#include "server/sim/terrain/carve_tally.h"
#include "server/sim/terrain/shelter.h"

namespace rubble {
namespace {

bool is_usable_outline(const Polygon& outline) {
    return outline.size() >= 3 && outline.size() <= max_edit_corners &&
           std::ranges::all_of(outline, within_reach<Vec2>);
}

/// Applies edits to the ground, and edits_for(piece, its frame) to the pieces within `reach`, and tells the
/// rules what went.
template <typename EditsFor>
bool carve_everything(const GroundContext& context, std::vector<Edit> edits, Pixel centre, Rect reach,
                      const std::string& by, EditsFor edits_for) {
    static const int largest_speck_px = static_cast<int>(setting_field("terrain.speck_size").max);
    EventLog& events = context.events;
    std::optional<CarveTally> tally;
    for (Edit& edit : edits) edit.layer = context.ground.is_generating ? 1 : 0;
    if (!context.ground.is_generating && events.wants_carves && events.wants_carves())
        tally.emplace(context.ground.world, reach.grown(largest_speck_px));
    context.bodies.query(reach, {BodyKind::piece}, [&](const Body& body) {
        const Obstacle& placed = context.bodies.obstacle(body.id);
        std::ranges::move(edits_for(*placed.piece, placed.frame), std::back_inserter(edits));
    });
    bool bit = false;
    for (const Edit& edit : edits) bit = apply_edit(context.ground, edit, by) || bit;
    if (bit && tally)
        events.listener({.type = EventType::carved, .at = centre}, 0, {.by = by, .pixels = tally->pixels()});
    return bit;
}

/// A carve of a disc, or of what is left of it if that would take terrain in the shadow. shade(terrain) gives
/// that.
template <typename Shade>
std::vector<Edit> sheltered_carve(const Edit& carve, const Level& level, const Mask& terrain,
                                  const Paint& paint, Shade shade) {
    Mask shape = disc_by_hardness(level, paint, carve.at, carve.radius_px, terrain.area());
    Mask taken = shape;
    taken.keep(terrain);
    const Mask spared = shade(taken);
    if (!spared.any(spared.area())) return {carve};
    taken.erase(spared);
    shape.erase(spared);
    std::vector<Edit> edits;
    for (const Polygon& strip : strips_of(shape.cropped(taken.bounds())))
        edits.push_back(carve_polygon_edit(strip, carve.target));
    return edits;
}

std::optional<PieceTile> find_tile(const World& world, const TileHit& hit) {
    if (hit.piece == 0) {
        const std::uint32_t cell = world.cell_at(hit.address);
        if (cell == 0) return std::nullopt;
        return PieceTile{hit.address, cell - 1, world.tile_damage(hit.address)};
    }
    const std::shared_ptr<const Piece> piece = world.piece(hit.piece);
    if (!piece) return std::nullopt;
    const auto found = std::ranges::find(piece->tiles, hit.address, &PieceTile::address);
    return found == piece->tiles.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

bool apply_edit(GroundState& ground, const Edit& edit, const std::string& by) {
    const std::uint64_t pieces_before = ground.world.pieces_checksum();
    const std::uint64_t paint_before = ground.world.paint().checksum();
    const Rect changed = ground.world.apply(edit);
    if (changed.empty() && ground.world.pieces_checksum() == pieces_before &&
        ground.world.paint().checksum() == paint_before)
        return false;
    ground.edits.push_back(edit);
    ++ground.edit_count;
    if (edit.kind == EditKind::damage_tile || edit.kind == EditKind::tidy) return true;
    if (!changed.empty()) ground.unsettled.push_back(changed);
    if (edit.kind == EditKind::lift || edit.kind == EditKind::remove_piece) return true;
    const bool settles = edit.kind == EditKind::settle_piece || edit.kind == EditKind::deposit;
    const bool builds = settles || edit.kind == EditKind::fill || edit.kind == EditKind::fill_polygon ||
                        edit.kind == EditKind::set_tile || edit.kind == EditKind::noise;
    ground.cuts.push_back({changed, settles ? 0 : edit.target, by, builds, settles});
    return true;
}

void carve(const GroundContext& context, const Carve& disc, const std::string& by) {
    carve_in_sight(context, disc, by, {});
}

void carve_in_sight(const GroundContext& context, const Carve& disc, const std::string& by,
                    const Mask& shadow) {
    if (!within_reach(disc.centre) || disc.radius_px < 0 || disc.radius_px > max_radius_px) return;
    const World& world = context.ground.world;
    const Rect reach = disc_bounds(disc.centre, furthest_reach_px(world.level(), disc.radius_px));
    const auto edits_for = [&](const Piece& piece, const Frame& frame) -> std::vector<Edit> {
        const Pixel centre = pixel_at(piece.to_home(frame, to_vec(disc.centre) + Vec2{0.5F, 0.5F}));
        const Edit edit{
            .kind = EditKind::carve, .at = centre, .radius_px = disc.radius_px, .target = piece.id};
        if (!shadow.any(piece.bounds(frame))) return {edit};
        return sheltered_carve(edit, world.level(), piece.terrain, piece.paint, [&](const Mask& taken) {
            Mask spared(taken.area());
            taken.for_each_run([&](Rect run) {
                for (Pixel at{run.x, run.y}; at.x < run.right(); ++at.x) {
                    if (shadow.at(pixel_at(piece.to_world(frame, to_vec(at) + Vec2{0.5F, 0.5F}))))
                        spared.set(at, true);
                }
            });
            return spared;
        });
    };
    std::vector<Edit> edits{{EditKind::carve, disc.centre, disc.radius_px}};
    if (shadow.overlaps(world.terrain(), {})) {
        edits = sheltered_carve(edits[0], world.level(), world.terrain(), world.paint(), [&](Mask taken) {
            taken.keep(shadow);
            return taken;
        });
    }
    if (carve_everything(context, std::move(edits), disc.centre, reach, by, edits_for) &&
        !context.ground.is_generating)
        context.events.report({.type = EventType::carved, .at = disc.centre, .amount = disc.radius_px});
}

void fill(const GroundContext& context, const Fill& disc, const std::string& by) {
    if (!apply_edit(context.ground, {EditKind::fill, disc.centre, disc.radius_px}, by) ||
        context.ground.is_generating)
        return;
    context.events.report({.type = EventType::filled, .at = disc.centre, .amount = disc.radius_px});
}

void shatter(const GroundContext& context, const Shatter& block) {
    const Rect wanted = block.cells;
    if (!within_reach(Pixel{wanted.x, wanted.y})) return;
    const Rect bounded{wanted.x, wanted.y, std::clamp(wanted.width, 0, 2 * max_coordinate_px),
                       std::clamp(wanted.height, 0, 2 * max_coordinate_px)};
    const std::vector<Layer>& layers = context.ground.world.level().layers;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (layers[index].role != Role::breakable) continue;
        const Rect cells = intersection(bounded, layers[index].grid);
        for (int row = cells.y; row < cells.bottom(); ++row) {
            for (int column = cells.x; column < cells.right(); ++column) {
                hit_tile(
                    context,
                    {{static_cast<std::uint16_t>(index), {column, row}}, 0, std::numeric_limits<int>::max()});
            }
        }
    }
}

bool carve_polygon(const GroundContext& context, const Polygon& outline, const std::string& by) {
    if (!is_usable_outline(outline)) return false;
    const auto edit_for = [&](const Piece& piece, const Frame& frame) {
        Polygon at_home = outline;
        for (Vec2& corner : at_home) corner = piece.to_home(frame, corner);
        return std::vector{carve_polygon_edit(at_home, piece.id)};
    };
    const Rect reach = bounds_of(outline);
    const Pixel centre{reach.x + reach.width / 2, reach.y + reach.height / 2};
    return carve_everything(context, {carve_polygon_edit(outline)}, centre, reach, by, edit_for);
}

bool fill_polygon(const GroundContext& context, const Polygon& outline, std::optional<Color> color,
                  MaterialId material) {
    return is_usable_outline(outline) &&
           apply_edit(context.ground, fill_polygon_edit(outline, color, material));
}

bool edit_by_noise(const GroundContext& context, const NoiseBand& band, std::optional<Color> color,
                   MaterialId material) {
    Edit edit = noise_edit(band, color, material);
    if (band.use == NoiseBand::Use::carve) edit.layer = context.ground.is_generating ? 1 : 0;
    return apply_edit(context.ground, edit);
}

bool set_tile(const GroundContext& context, TileAddress address, std::uint32_t cell) {
    return apply_edit(context.ground, {.kind = EditKind::set_tile,
                                       .at = address.cell,
                                       .layer = address.layer,
                                       .numbers = {static_cast<std::int32_t>(cell)}});
}

void hit_tile(const GroundContext& context, const TileHit& hit, const std::string& by) {
    const Level& level = context.ground.world.level();
    const std::optional<PieceTile> tile = find_tile(context.ground.world, hit);
    if (!tile) return;
    Edit edit{.kind = EditKind::break_tile,
              .at = hit.address.cell,
              .layer = hit.address.layer,
              .target = hit.piece};
    if (hit.hit_points < level.material(level.tile_kinds[tile->kind].material).health - tile->damage) {
        edit.kind = EditKind::damage_tile;
        edit.numbers = {tile->damage + hit.hit_points};
    }
    if (!apply_edit(context.ground, edit, by) || edit.kind == EditKind::damage_tile) return;
    std::optional<PieceMotion> motion;
    if (const Body* body = context.bodies.find_rigid(hit.piece))
        motion = PieceMotion::of(*context.bodies.obstacle(hit.piece).piece, *body->rigid);
    scatter_tile(context, *tile, hit.piece, motion, by);
}

void scatter_tile(const GroundContext& context, const PieceTile& tile, EntityId piece,
                  const std::optional<PieceMotion>& motion, const std::string& by) {
    const Level& level = context.ground.world.level();
    const Vec2 centre = to_vec(tile.corner(level)) + to_vec({level.tile_width, level.tile_height}) * 0.5F;
    const Pixel place = rounded(motion ? motion->place_of(centre) : centre);
    context.events.report({.type = EventType::tile_broken,
                           .at = tile.address.cell,
                           .text = level.layers[tile.address.layer].name,
                           .at2 = place},
                          piece, {.by = by, .tile_kind = tile.kind, .place = place});
    context.on_tile_broken(tile, motion);
}

void restore_ground(GroundState& ground) {
    apply_edit(ground, {EditKind::restore});
}

std::vector<Rect> built_areas(const GroundState& ground) {
    std::vector<Rect> built;
    for (const Cut& cut : ground.cuts) {
        if (cut.builds && !cut.settles) built.push_back(cut.rect.grown(2));
    }
    return built;
}

std::vector<Rect> take_unsettled(GroundState& ground) {
    return std::exchange(ground.unsettled, {});
}

}  // namespace rubble
