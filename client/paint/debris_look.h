#pragma once

#include <array>
#include <map>
#include <utility>

#include "client/paint/painter.h"
#include "common/world/blocks.h"

namespace rubble {

/// The figures of a level's debris. A crumb has the colour of the terrain that it was.
class DebrisLook {
public:
    DebrisLook(const Level& level, const Settings& settings)
        : settings_by_kind_(debris_settings_by_kind(level, settings)) {}

    /// Calls visit(figure) for each block.
    template <typename Visit>
    void for_each_figure(const View& view, const Painter& painter, Visit visit) {
        const Level& level = painter.world.level();
        for (const BurstView& burst : view.bursts) {
            const DebrisSettings& settings = debris_of(settings_by_kind_, burst.tile_kind);
            const CrumbColors* colors =
                is_crumb_kind(level, burst.tile_kind) ? &crumb_colors(burst.tile_kind, painter) : nullptr;
            for (const BlockView& block : burst.blocks) {
                visit(
                    block_figure(level, settings, burst, block,
                                 block_alpha(painter.world, settings, burst, block.part, painter.time_ticks),
                                 colors != nullptr ? (*colors)[block.part % colors->size()] : white));
            }
        }
    }

private:
    using CrumbColors = std::array<Color, std::size_t{crumbs_per_side} * crumbs_per_side>;

    const CrumbColors& crumb_colors(std::uint32_t kind, const Painter& painter);

    std::vector<DebrisSettings> settings_by_kind_;
    /// By kind, with the checksum of the paint that they were taken from.
    std::map<std::uint32_t, std::pair<std::uint64_t, CrumbColors>> crumb_colors_;
};

}  // namespace rubble
