#include "server/sim/terrain/ground.h"

#include <numeric>

#include "common/world/limits.h"
#include "server/sim/stage.h"

namespace rubble {
namespace {

/// Says whether the edit changed anything. One that did not is neither numbered nor sent.
bool apply_edit(Stage& stage, const Edit& edit) {
    const Rect changed = stage.world.apply(edit);
    if (changed.empty()) return false;
    stage.edits.push_back(edit);
    ++stage.edit_count;
    stage.edited.push_back(changed);
    return true;
}

}  // namespace

void carve(Stage& stage, const Carve& disc) {
    if (!apply_edit(stage, {EditKind::carve, disc.centre, disc.radius_px})) return;
    stage.report({.type = EventType::carved, .at = disc.centre, .amount = disc.radius_px});
}

void fill(Stage& stage, const Fill& disc) {
    if (!apply_edit(stage, {EditKind::fill, disc.centre, disc.radius_px})) return;
    stage.report({.type = EventType::filled, .at = disc.centre, .amount = disc.radius_px});
}

void shatter(Stage& stage, const Shatter& block) {
    const Rect wanted = block.cells;
    if (!within_reach(Pixel{wanted.x, wanted.y})) return;
    const Rect bounded{wanted.x, wanted.y, std::clamp(wanted.width, 0, 2 * max_coordinate_px),
                       std::clamp(wanted.height, 0, 2 * max_coordinate_px)};
    const std::vector<Layer>& layers = stage.level().layers;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (layers[index].role != Role::breakable) continue;
        const Rect cells = intersection(bounded, layers[index].grid);
        for (int row = cells.y; row < cells.bottom(); ++row) {
            for (int column = cells.x; column < cells.right(); ++column) {
                break_tile(stage, {static_cast<std::uint16_t>(index), {column, row}});
            }
        }
    }
}

void break_tile(Stage& stage, TileAddress address) {
    if (!apply_edit(stage, {.kind = EditKind::break_tile, .at = address.cell, .layer = address.layer}))
        return;
    stage.report({.type = EventType::tile_broken,
                  .at = address.cell,
                  .text = stage.level().layers[address.layer].name});
    make_burst(stage, address);
}

void restore_ground(Stage& stage) {
    apply_edit(stage, {EditKind::restore});
}

void settle_ground(Stage& stage) {
    std::vector<Rect>& edited = stage.edited;
    if (edited.empty()) return;
    // Each rectangle costs a pass over the debris, so a great many are taken as one.
    constexpr std::size_t most_apart = 64;
    if (edited.size() > most_apart)
        edited = {std::accumulate(edited.begin(), edited.end(), Rect{}, enclosing)};
    stage.arena->colliders.refresh(edited);
    for (const Rect rect : edited) {
        stage.arena->field.forget(rect);
        stage.arena->debris.light.wake(rect);
    }
    edited.clear();
    rescue_props(stage);
    settle_debris(stage);
    free_characters(stage);
}

}  // namespace rubble
