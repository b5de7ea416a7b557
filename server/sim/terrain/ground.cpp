#include "server/sim/terrain/ground.h"

#include <numeric>
#include <utility>

#include "common/world/limits.h"

namespace rubble {
namespace {

/// Says whether the edit changed anything. One that did not is neither numbered nor sent.
bool apply_edit(Ground& ground, const Edit& edit) {
    const Rect changed = ground.world.apply(edit);
    if (changed.empty()) return false;
    ground.edits.push_back(edit);
    ++ground.edit_count;
    ground.unsettled.push_back(changed);
    return true;
}

}  // namespace

void carve(const GroundContext& context, const Carve& disc) {
    if (!apply_edit(context.ground, {EditKind::carve, disc.centre, disc.radius_px})) return;
    context.events.report({.type = EventType::carved, .at = disc.centre, .amount = disc.radius_px});
}

void fill(const GroundContext& context, const Fill& disc) {
    if (!apply_edit(context.ground, {EditKind::fill, disc.centre, disc.radius_px})) return;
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
                break_tile(context, {static_cast<std::uint16_t>(index), {column, row}});
            }
        }
    }
}

void break_tile(const GroundContext& context, TileAddress address) {
    if (!apply_edit(context.ground,
                    {.kind = EditKind::break_tile, .at = address.cell, .layer = address.layer}))
        return;
    context.events.report({.type = EventType::tile_broken,
                           .at = address.cell,
                           .text = context.ground.world.level().layers[address.layer].name});
    context.on_tile_broken(address);
}

void restore_ground(Ground& ground) {
    apply_edit(ground, {EditKind::restore});
}

std::vector<Rect> take_unsettled(Ground& ground) {
    std::vector<Rect> edited = std::exchange(ground.unsettled, {});
    // Each rectangle costs a pass over the debris, so a great many are taken as one.
    constexpr std::size_t most_apart = 64;
    if (edited.size() <= most_apart) return edited;
    return {std::accumulate(edited.begin(), edited.end(), Rect{}, enclosing)};
}

}  // namespace rubble
