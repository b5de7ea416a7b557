#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "common/world/mask.h"

namespace rubble {

/// Pixels that join edge to edge within one chunk.
struct Patch {
    std::uint32_t chunk = 0;
    std::uint16_t label = 0;
};

/// All the pixels that join edge to edge.
struct Region {
    /// They mean nothing once their chunks are forgotten.
    std::vector<Patch> patches;
    std::int64_t pixels = 0;
    /// One of its pixels.
    Pixel seed;
};

/// The regions of a mask, as a graph of patches across chunk borders. A chunk is labelled when a search first
/// reaches it, and no result depends on which chunks have been.
class Regions {
public:
    using ChunkBits = std::function<Chunk(std::size_t)>;
    using PatchTest = std::function<bool(Patch)>;

    /// The mask must outlive this. `bits_of` gives a chunk's pixels, if they are not the mask's own.
    explicit Regions(const Mask& mask, ChunkBits bits_of = {});

    /// To be called for wherever the pixels have changed.
    void forget(Rect changed);

    /// Those with a pixel in a rectangle.
    std::vector<Patch> patches_in(Rect rect);
    /// Whether all the pixels in a rectangle join up without leaving the chunks under it.
    bool joins_up(Rect rect);
    /// The regions of the patches, each once, except those in which a patch passes `excludes`. A search goes
    /// downwards first, and ends at the first such patch.
    std::vector<Region> regions_of(std::span<const Patch> patches, const PatchTest& excludes = {});
    /// For each of some set pixels, a number that is the same for those of one region.
    std::vector<std::uint64_t> group(std::span<const Pixel> pixels);

    /// Whether a patch has a pixel of another mask over the same area.
    bool touches(Patch patch, const Mask& other);
    /// The region that holds a pixel, over the smallest area that holds it. Empty if the pixel is clear.
    Mask mask_at(Pixel pixel);

    /// Sets the pixels of a region in another mask over the same area.
    void draw(const Region& region, Mask& target);

private:
    struct Run {
        std::uint8_t row = 0;
        std::uint8_t x = 0;
        std::uint8_t width = 0;
        std::uint16_t label = 0;
    };
    struct Labels {
        explicit Labels(const Chunk& bits);

        /// By label, and then in reading order.
        std::vector<Run> runs;
        /// Where each label's runs start, and where the last one's end.
        std::vector<std::uint16_t> starts;
        /// Top, left, right and bottom: 1 + the label of each pixel, or 0.
        std::array<std::array<std::uint16_t, chunk_side_px>, 4> borders{};
    };
    struct LabelledChunk {
        /// Null until it is labelled. Full chunks share theirs, and so do empty ones.
        std::shared_ptr<const Labels> labels;
        /// The last search that reached each patch.
        std::vector<std::uint64_t> searches;
    };

    /// Pages are made on first use, so that one search costs little however large the mask is.
    static constexpr std::size_t chunks_a_page = 32;
    using Page = std::array<LabelledChunk, chunks_a_page>;

    LabelledChunk& entry_of(std::size_t chunk);
    const Labels& labels_of(std::size_t chunk);
    std::span<const Run> runs_of(Patch patch);
    Rect rect_of(Patch patch, Run run) const;
    std::uint64_t& search_of(Patch patch) { return entry_of(patch.chunk).searches[patch.label]; }
    void add_neighbours(Patch patch, Rect within, std::vector<Patch>& found);
    bool search(Patch from, Rect within, const PatchTest& excludes, std::vector<Patch>& reached);

    const Mask& mask_;
    ChunkBits bits_of_;
    std::vector<std::unique_ptr<Page>> pages_;
    std::shared_ptr<const Labels> full_;
    std::shared_ptr<const Labels> empty_;
    std::uint64_t search_count_ = 0;
    /// The searches after this one belong to the present call.
    std::uint64_t last_stale_search_ = 0;
};

}  // namespace rubble
