#include "server/replication/temporal_layers.h"

#include <bit>

namespace rubble {
namespace {

/// So that the base has three baselines.
constexpr std::size_t max_base_span_ticks = max_baseline_age / 3;

}  // namespace

TemporalLayers::TemporalLayers(int snapshot_rate)
    : by_place_(std::bit_floor(std::max<std::size_t>(
          max_base_span_ticks * static_cast<std::size_t>(snapshot_rate) / ticks_per_second, 1))) {}

void TemporalLayers::advance(Tick tick) {
    if (!ticks_.empty() && ticks_.front() == tick) return;
    ++snapshots_;
    ticks_.push_front(tick);
    while (tick - ticks_.back() > max_baseline_age) ticks_.pop_back();

    const std::size_t period = by_place_.size();
    for (std::size_t place = 0; place < period; ++place) {
        Layer& layer = by_place_[place] = {.is_base = place == 0};
        const auto parent_of = [&](std::size_t back) {
            return back + (std::size_t{1} << std::countr_zero((place - back) | period));
        };
        for (std::size_t back = parent_of(0); back < ticks_.size(); back = parent_of(back)) {
            layer.forebears.add(ticks_[back]);
            if (layer.span == 0) layer.span = tick - ticks_[back];
        }
    }
}

}  // namespace rubble
