#pragma once

#include <filesystem>
#include <memory>

#include "common/core/image.h"

namespace rubble {

/// Where exported frames go. Every failure is an InputError.
class Film {
public:
    virtual ~Film() = default;
    virtual void add(const Image& frame) = 0;
    virtual void finish() = 0;
};

/// A path with an extension goes through ffmpeg, which picks the format by it. Any other is a folder of PNGs.
std::unique_ptr<Film> start_film(const std::filesystem::path& path, int frames_per_s);

}  // namespace rubble
