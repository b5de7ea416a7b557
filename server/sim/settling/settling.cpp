#include "server/sim/settling/settling.h"

#include <algorithm>

#include "common/world/blocks.h"

namespace rubble {

void Settling::serialize(Archive& archive) {
    archive(has_begun);
    archive.list(sleepers, max_pieces, [&](Sleeper& sleeper) {
        archive(sleeper.id, sleeper.pose.x, sleeper.pose.y, sleeper.pose.angle, sleeper.due_at);
    });
    std::vector<std::pair<std::uint32_t, Disturbance>> squares(disturbed.begin(), disturbed.end());
    archive.list(squares, SIZE_MAX, [&](auto& square) {
        archive(square.first, square.second.due_at, square.second.cells, square.second.stalls);
    });
    disturbed = {squares.begin(), squares.end()};
    std::vector<SquarePlace> places(untidy.begin(), untidy.end());
    archive.list(places, SIZE_MAX, [&](SquarePlace& place) { archive(place.first, place.second); });
    untidy = {places.begin(), places.end()};
}

bool has_settling(const Settings& settings, const Level& level,
                  std::span<const DebrisSettings> debris_by_kind) {
    return settings.terrain.settle > 0 || std::ranges::any_of(level.materials, &Material::is_loose) ||
           std::ranges::any_of(debris_by_kind, &DebrisSettings::settle);
}

void note_cuts(Settling& settling, const GroundState& ground, Tick tick) {
    if (!std::exchange(settling.has_begun, true)) return;
    for (const Cut& cut : ground.cuts) {
        if (!cut.settles) disturb_loose_ground(settling, ground.world, cut.rect, tick);
        note_untidy(settling, ground.world, cut);
    }
}

void step_settling(const SettlingContext& context) {
    settle_sleeping_pieces(context);
    settle_heaps(context);
    run_loose_ground(context);
}

void report_settled(const SettlingContext& context, const Mask& added) {
    const Rect area = added.bounds();
    context.pieces.ground.events.report({.type = EventType::settled,
                                         .at = {area.x + area.width / 2, area.y + area.height / 2},
                                         .amount = static_cast<int>(added.count()),
                                         .at2 = Pixel{area.right(), area.bottom()}});
}

}  // namespace rubble
