#include "server/sim/terrain/outline.h"

#include <bit>

#include "server/sim/terrain/smoothing.h"

namespace rubble {
namespace {

/// Right, down, left and up: the ways in which a pixel's top, right, bottom and left sides run.
constexpr std::array<Pixel, 4> side_way{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
constexpr std::array<Pixel, 4> side_start{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

/// A side of a solid pixel that faces a clear one.
struct PixelSide {
    Pixel pixel;
    int side = 0;

    bool operator==(const PixelSide&) const = default;
    Pixel start() const { return pixel + side_start[side]; }
    Pixel outward() const { return side_way[(side + 3) % 4]; }
};

/// The next side along the edge, forwards (1) or backwards (-1). It keeps to its own pixel where two touch
/// only at a corner.
PixelSide neighbour_of(const Mask& mask, PixelSide from, int direction) {
    const Pixel ahead = from.pixel + side_way[(from.side + 1 - direction) % 4];
    if (!mask.at(ahead)) return {from.pixel, (from.side + 4 + direction) % 4};
    if (!mask.at(ahead + from.outward())) return {ahead, from.side};
    return {ahead + from.outward(), (from.side + 4 - direction) % 4};
}

class Tracer {
public:
    Tracer(const Mask& mask, Rect chunk) : mask_(mask), chunk_(chunk) {
        for (int row = 0; row < chunk_side_px; ++row) {
            const Pixel first{chunk.x, chunk.y + row};
            const std::uint64_t solid = mask.row_bits(first);
            for (int side = 0; side < 4 && solid != 0; ++side) {
                untraced_[side][row] = solid & ~mask.row_bits(first + PixelSide{{}, side}.outward());
            }
        }
    }

    std::vector<Outline> trace_all() {
        std::vector<Outline> outlines;
        for (int side = 0; side < 4; ++side) {
            for (int row = 0; row < chunk_side_px; ++row) {
                while (untraced_[side][row] != 0) {
                    const Pixel pixel{chunk_.x + std::countr_zero(untraced_[side][row]), chunk_.y + row};
                    Outline outline = smooth_outline(corners_from(first_of_stretch({pixel, side})));
                    if (outline.points.size() > 1) outlines.push_back(std::move(outline));
                }
            }
        }
        return outlines;
    }

private:
    PixelSide first_of_stretch(PixelSide any) const {
        for (PixelSide side = any;;) {
            const PixelSide previous = neighbour_of(mask_, side, -1);
            if (previous == any) return any;
            if (!chunk_.contains(previous.pixel)) return side;
            side = previous;
        }
    }

    /// Takes a side off the list, and says whether it was on it.
    bool claim(PixelSide side) {
        if (!chunk_.contains(side.pixel)) return false;
        std::uint64_t& row = untraced_[side.side][side.pixel.y - chunk_.y];
        const std::uint64_t bit = row & (std::uint64_t{1} << (side.pixel.x - chunk_.x));
        row ^= bit;
        return bit != 0;
    }

    /// The pixel corners along a stretch, with smoothing_margin more at each end.
    std::vector<Pixel> corners_from(PixelSide side) {
        std::vector<Pixel> corners;
        const auto take = [&] {
            corners.push_back(side.start() - Pixel{chunk_.x, chunk_.y});
            side = neighbour_of(mask_, side, 1);
        };
        for (int i = 0; i < smoothing_margin; ++i) side = neighbour_of(mask_, side, -1);
        for (int i = 0; i < smoothing_margin; ++i) take();
        while (claim(side)) take();
        for (int i = 0; i <= smoothing_margin; ++i) take();
        return corners;
    }

    const Mask& mask_;
    Rect chunk_;
    std::array<Chunk, 4> untraced_{};
};

}  // namespace

std::vector<Outline> trace_outlines(const Mask& mask, std::size_t chunk) {
    return Tracer(mask, mask.chunk_rect(chunk)).trace_all();
}

}  // namespace rubble
