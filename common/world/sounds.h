#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "common/world/event.h"
#include "common/world/presentation.h"

// What an event sounds like. Every front end plays the samples that this gives, and decodes nothing.
namespace rubble {

/// They are named after their events: "explosion", "fired" and so on. They are made at the first call.
std::span<const SoundClip> stock_sounds();

bool is_stock_sound(std::string_view name);

struct EventSound {
    /// The level's sounds are numbered from 0, and the stock ones on from them.
    std::size_t number = 0;
    /// From 0 to 1.
    float volume = 1;
    /// With none, it is as loud everywhere.
    std::optional<Pixel> at;
};

/// None for a silent event. A level's sound replaces the stock one of its name, and one named as in
/// "fired_bazooka" does so for that weapon alone.
std::optional<EventSound> sound_of(const Event& event, const Presentation& presentation);

/// Null past the last.
const SoundClip* sound_numbered(std::size_t number, const Presentation& presentation);

}  // namespace rubble
