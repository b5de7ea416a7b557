// A carve leaves paint and deposits where they are, since crumbs take their colours from there. Once no crumb
// or piece can need them, an edit drops those that lie in the air. What a world holds thus follows the ground
// that it has, and not all that it ever had.
#include <set>

#include "common/world/blocks.h"
#include "server/sim/settling/settling.h"

namespace rubble {
namespace {

constexpr Tick tidy_every_ticks = ticks_per_second / 2;

/// Coats are left until there are many, since a client that does not know the edit has to ask for a repair.
bool has_many_coats(const Paint& paint) {
    constexpr std::size_t many_strokes = 100'000;
    std::size_t strokes = 0;
    for (const auto& entry : paint.coats.squares()) {
        strokes += entry.second->strokes.size();
        if (strokes > many_strokes) return true;
    }
    return false;
}

void add_painted_squares(const Paint& paint, Rect rect, std::set<SquarePlace>& squares) {
    const Paint near = paint.under(rect);
    for (const auto& entry : near.coats.squares()) squares.insert(entry.first);
    for (const auto& entry : near.deposits.squares()) squares.insert(entry.first);
}

std::set<SquarePlace> squares_in_use(const World& world, const Debris& debris) {
    std::set<SquarePlace> squares;
    for (const auto& piece : world.pieces())
        add_painted_squares(world.paint(), piece->terrain.area(), squares);
    for (const Burst& burst : debris.bursts) {
        if (is_crumb_kind(world.level(), burst.tile_kind))
            add_painted_squares(world.paint(), crumb_square(world.level(), burst.tile_kind), squares);
    }
    return squares;
}

}  // namespace

void note_untidy(Settling& settling, const World& world, const Cut& cut) {
    if (!cut.builds && !world.paint().empty()) add_painted_squares(world.paint(), cut.rect, settling.untidy);
}

void tidy_paint(Settling& settling, GroundState& ground, const Debris& debris, Tick tick) {
    const World& world = ground.world;
    if (tick % tidy_every_ticks != 0 || world.paint().empty()) return;
    if (settling.untidy.empty() && world.pieces().empty() && debris.bursts.empty()) return;
    const bool with_coats = has_many_coats(world.paint());
    if (!with_coats && world.paint().deposits.empty()) return settling.untidy.clear();
    std::set<SquarePlace> in_use = squares_in_use(world, debris);
    std::vector<SquarePlace> squares;
    std::erase_if(settling.untidy, [&](SquarePlace place) {
        if (squares.size() == max_tidied_squares || in_use.contains(place)) return false;
        if (with_coats || world.paint().deposits.squares().contains(place)) squares.push_back(place);
        return true;
    });
    settling.untidy.merge(in_use);
    if (!squares.empty()) apply_edit(ground, tidy_edit(squares, with_coats));
}

}  // namespace rubble
