#pragma once

#include <span>
#include <utility>
#include <vector>

#include "common/world/regions.h"

namespace rubble {

/// What hung in the air when the round began, and still does. Of each, only the largest part outlasts a cut.
class Islands {
public:
    explicit Islands(Mask pixels);
    Islands(const Islands&) = delete;
    Islands& operator=(const Islands&) = delete;

    const Mask& pixels() const { return pixels_; }
    /// For the next round to use. Nothing else may be called afterwards.
    Mask take_pixels() { return std::move(pixels_); }
    /// Drops what is no longer `standing` within the rectangles, and the parts that this cuts off. The
    /// rectangles must not touch.
    void trim(std::span<const Rect> cuts, const Mask& standing);

private:
    void put(std::span<const Mask> parts, bool value);

    Mask pixels_;
    Regions regions_;
};

}  // namespace rubble
