#pragma once

#include "common/core/bytes.h"
#include "common/world/presentation.h"

namespace rubble {

inline constexpr std::size_t max_sound_file_bytes = std::size_t{64} << 20;

/// A WAV or Ogg file's channels, mixed to one and multiplied by `volume`. The clip has no name. Throws
/// InputError for a file that is damaged or past a limit.
SoundClip decode_sound(ByteView file, double volume);

}  // namespace rubble
