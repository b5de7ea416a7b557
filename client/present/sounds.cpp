#include "client/present/sounds.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/scene/recent_events.h"
#include "common/world/sounds.h"

namespace rubble {
namespace {

constexpr float half_gain_px = 500;
/// The same sound twice within this would only be louder.
constexpr Tick same_sound_gap_ticks = 3;
/// After a stall, or in a hidden tab, what happened earlier is not heard.
constexpr Tick fresh_sound_ticks = ticks_per_second / 2;
constexpr std::size_t max_waiting_sounds = 32;

}  // namespace

void SoundPicker::observe(const Scene& scene, std::span<const Event> events, std::string_view viewer,
                          Vec2 ear) {
    // A recording may have been wound back.
    if (scene.view.tick < std::exchange(tick_, scene.view.tick)) started_at_.clear();
    for (const Event& event : events) {
        const std::optional<EventSound> sound = sound_of(event, scene.world.level().presentation);
        if (!sound || !is_meant_for(viewer, event)) continue;
        const Vec2 way = sound->at ? to_vec(*sound->at) - ear : Vec2{};
        const SoundStart start{sound->number, sound->volume / (1 + length(way) / half_gain_px),
                               std::tanh(way.x / half_gain_px)};
        const auto [last, is_first] = started_at_.try_emplace(start.clip, event.tick);
        if (!is_first && event.tick - last->second < same_sound_gap_ticks) {
            // Of several at once, the nearest is heard.
            for (auto& [tick, other] : waiting_) {
                if (tick == last->second && other.clip == start.clip && other.gain < start.gain)
                    other = start;
            }
            continue;
        }
        last->second = event.tick;
        if (waiting_.size() == max_waiting_sounds) waiting_.erase(waiting_.begin());
        waiting_.emplace_back(event.tick, start);
    }
}

std::vector<SoundStart> SoundPicker::take(Tick now) {
    std::vector<SoundStart> fresh;
    for (const auto& [tick, start] : waiting_) {
        if (tick + fresh_sound_ticks >= now) fresh.push_back(start);
    }
    waiting_.clear();
    return fresh;
}

}  // namespace rubble
