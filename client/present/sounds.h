#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "client/scene/scene.h"
#include "common/world/event.h"

namespace rubble {

struct SoundStart {
    /// For sound_numbered().
    std::size_t clip = 0;
    /// From 0 to 1.
    float gain = 1;
    /// From -1, left, to 1.
    float pan = 0;
};

/// Chooses which events are heard, how loud and from which side.
class SoundPicker {
public:
    /// `viewer` is the player whose own sounds are heard, and `ear` a point of the world.
    void observe(const Scene& scene, std::span<const Event> events, std::string_view viewer, Vec2 ear);
    /// Those since the last call that are still fresh at `now`.
    std::vector<SoundStart> take(Tick now);

private:
    std::vector<std::pair<Tick, SoundStart>> waiting_;
    /// By clip.
    std::map<std::size_t, Tick> started_at_;
    Tick tick_ = 0;
};

}  // namespace rubble
