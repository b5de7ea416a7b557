#include "server/sim/seesaws/path.h"

#include <cmath>

#include "server/sim/physics/physics.h"

namespace rubble {

PivotPath::PivotPath(const SeesawDefinition& definition)
    : stops_{definition.pivot},
      distances_{0},
      px_a_tick_(std::clamp(definition.travel_px_per_s, 0.0F, top_speed_px_per_s) * tick_seconds) {
    const std::vector<Vec2>& path = definition.path;
    stops_.insert(stops_.end(), path.begin(), path.end());
    if (!definition.path_loops && !path.empty()) stops_.insert(stops_.end(), path.rbegin() + 1, path.rend());
    stops_.push_back(definition.pivot);
    for (std::size_t i = 1; i < stops_.size(); ++i)
        distances_.push_back(distances_.back() + length(stops_[i] - stops_[i - 1]));
}

double PivotPath::advance(double travelled_px) const {
    // The remainder of a division is exact, so this is the same on every machine.
    return distances_.back() == 0 ? 0 : std::fmod(travelled_px + px_a_tick_, distances_.back());
}

Vec2 PivotPath::point_at(double travelled_px) const {
    const std::size_t next =
        std::upper_bound(distances_.begin(), distances_.end(), travelled_px) - distances_.begin();
    if (next == stops_.size()) return stops_.back();
    const double share = (travelled_px - distances_[next - 1]) / (distances_[next] - distances_[next - 1]);
    return stops_[next - 1] + (stops_[next] - stops_[next - 1]) * static_cast<float>(share);
}

}  // namespace rubble
