#pragma once

#include <filesystem>
#include <memory>

#include "common/core/image.h"

namespace rubble {

/// Where exported frames go. Every failure is an InputError.
class VideoWriter {
public:
    virtual ~VideoWriter() = default;
    virtual void add(const Image& frame) = 0;
    virtual void finish() = 0;
};

/// A path with an extension goes through ffmpeg, which picks the format by it. Any other is a folder of PNGs.
std::unique_ptr<VideoWriter> start_video(const std::filesystem::path& path, int frames_per_s);

}  // namespace rubble
