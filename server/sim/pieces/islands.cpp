// An island holds itself up, so a cut must decide which of its parts goes on doing so. The regions around the
// cut are found with the lost pixels gone, and grouped by which island they were with those put back. Of each
// group the largest stays; Supports then finds that the others have no hold.

#include "server/sim/pieces/islands.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>
#include <utility>

namespace rubble {

Islands::Islands(Mask pixels) : pixels_(std::move(pixels)), regions_(pixels_) {}

void Islands::trim(std::span<const Rect> cuts, const Mask& standing) {
    std::vector<Mask> losses;
    for (const Rect cut : cuts) {
        if (!pixels_.any(cut)) continue;
        Mask lost = pixels_.cropped(intersection(cut, pixels_.area()));
        lost.erase(standing);
        if (lost.any(cut)) losses.push_back(std::move(lost));
    }
    put(losses, false);
    std::vector<Patch> faces;
    for (const Mask& lost : losses) {
        const Rect around = lost.area().grown(1);
        if (!regions_.joins_up(around))
            std::ranges::copy(regions_.patches_in(around), std::back_inserter(faces));
    }
    std::vector<Region> parts = regions_.regions_of(faces);
    if (parts.size() <= 1) return;

    // With the losses back for a moment, the parts of each island join up again.
    std::ranges::stable_sort(parts, std::greater(), &Region::pixels);
    std::vector<Pixel> seeds(parts.size());
    std::ranges::transform(parts, seeds.begin(), &Region::seed);
    put(losses, true);
    const std::vector<std::uint64_t> islands = regions_.group(seeds);
    put(losses, false);

    std::set<std::uint64_t> seen;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        if (seen.insert(islands[i]).second) continue;
        const Mask smaller = regions_.mask_at(seeds[i]);
        put({&smaller, 1}, false);
    }
}

void Islands::put(std::span<const Mask> parts, bool value) {
    for (const Mask& part : parts) {
        if (value) {
            pixels_.stamp(part);
        } else {
            pixels_.erase(part);
        }
        regions_.forget(part.area());
    }
}

}  // namespace rubble
