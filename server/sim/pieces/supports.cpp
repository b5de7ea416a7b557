// Whether ground is held is a question of connectivity, and a flood fill of the level after each carve would
// be far too slow. Three things keep it cheap. The search runs over Regions' graph, whose nodes are the
// connected patches of a chunk, and not over pixels. It is skipped if the ground around the cut still joins
// up locally, as after most carves. And it goes downwards first and ends at the first hold, so it visits a
// whole region only when that region is about to fall.

#include "server/sim/pieces/supports.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "common/core/polygon.h"

namespace rubble {
namespace {

/// A chunk of the islands, in a checkpoint. Most are empty, or hold all the ground that is there.
enum class IslandChunk : std::uint8_t { empty, all_ground, spelt_out };

/// The same cuts, with those that touch taken as one.
std::vector<Cut> merged_cuts(std::span<const Cut> cuts) {
    std::vector<Cut> merged;
    for (const Cut& cut : cuts) {
        Cut next{.rect = cut.rect, .builds = cut.builds};
        const auto joins = [&](const Cut& other) { return overlap(other.rect, next.rect.grown(1)); };
        for (auto other = std::ranges::find_if(merged, joins); other != merged.end();
             other = std::ranges::find_if(merged, joins)) {
            next.rect = enclosing(next.rect, other->rect);
            next.builds = next.builds || other->builds;
            merged.erase(other);
        }
        merged.push_back(next);
    }
    return merged;
}

}  // namespace

Supports::Supports(const World& world)
    : world_(world), regions_(world.breakable_regions()), holds_(world.blocked().area()) {
    const Rect area = holds_.area();
    find_holds(area);
    find_islands(regions_.patches_in(area));
}

void Supports::end_round() {
    std::vector<std::uint32_t>& stale = stale_chunks_ ? *stale_chunks_ : stale_chunks_.emplace();
    stale.insert(stale.end(), world_.edited_chunks().begin(), world_.edited_chunks().end());
}

/// A region that hangs either hung as the last round began, or is next to where the two beginnings may
/// differ.
void Supports::begin_round() {
    end_round();
    std::vector<std::uint32_t> stale = *std::exchange(stale_chunks_, std::nullopt);
    std::ranges::sort(stale);
    stale.erase(std::unique(stale.begin(), stale.end()), stale.end());
    std::vector<Rect> places;
    for (const std::uint32_t chunk : stale) {
        regions_.forget(holds_.chunk_rect(chunk));
        find_holds(places.emplace_back(holds_.chunk_rect(chunk).grown(1)));
    }
    if (!first_islands_) {
        islands_.reset();
        return find_islands(regions_.patches_in(holds_.area()));
    }
    for (const Region& island : *first_islands_) places.push_back({island.seed.x, island.seed.y, 1, 1});
    std::vector<Patch> candidates;
    // A solid that is set holds the pixels next to its chunk.
    for (const Rect place : places)
        std::ranges::copy(regions_.patches_in(place.grown(1)), std::back_inserter(candidates));
    find_islands(candidates);
}

void Supports::find_islands(std::span<const Patch> candidates) {
    Mask pixels;
    if (islands_) {
        // On a large level, a new mask would cost more than all the rest.
        pixels = islands_->take_pixels();
        for (const Region& island : *first_islands_) {
            for (const Patch patch : island.patches) pixels.set_chunk(patch.chunk, {});
        }
        islands_.reset();
    }
    first_islands_ = regions_.regions_of(candidates, [this](Patch patch) { return is_held(patch); });
    if (first_islands_->empty()) return;
    if (pixels.area().empty()) pixels = Mask(holds_.area());
    for (const Region& island : *first_islands_) regions_.draw(island, pixels);
    islands_.emplace(std::move(pixels));
}

Supports::Supports(const World& world, Archive& archive)
    : world_(world), regions_(world.breakable_regions()), holds_(world.blocked().area()) {
    find_holds(holds_.area());
    bool has_islands = false;
    archive(has_islands);
    if (!has_islands) return;
    Mask pixels(holds_.area());
    for (std::size_t i = 0; i < pixels.chunks().size(); ++i) {
        IslandChunk form{};
        archive.choice(form, IslandChunk::spelt_out, "a chunk of an island");
        Chunk bits = world.blocked().chunks()[i];
        if (form == IslandChunk::spelt_out) archive.raw(bits.data(), sizeof bits);
        if (form != IslandChunk::empty) pixels.set_chunk(i, bits);
    }
    islands_.emplace(std::move(pixels));
}

void Supports::save(Archive& archive) const {
    bool has_islands = islands_.has_value();
    archive(has_islands);
    if (!has_islands) return;
    const std::span<const Chunk> chunks = islands_->pixels().chunks();
    for (std::size_t i = 0; i < chunks.size(); ++i) {
        IslandChunk form = chunks[i] == Chunk{}                        ? IslandChunk::empty
                           : chunks[i] == world_.blocked().chunks()[i] ? IslandChunk::all_ground
                                                                       : IslandChunk::spelt_out;
        archive.choice(form, IslandChunk::spelt_out, "a chunk of an island");
        if (form != IslandChunk::spelt_out) continue;
        Chunk bits = chunks[i];
        archive.raw(bits.data(), sizeof bits);
    }
}

std::vector<Region> Supports::loose_after(std::span<const Cut> cuts) {
    std::vector<Rect> rects;
    std::vector<bool> may_lose_hold;
    for (const Cut& cut : merged_cuts(cuts)) {
        regions_.forget(cut.rect);
        rects.push_back(cut.rect);
        may_lose_hold.push_back(cut.builds || holds_.any(cut.rect) ||
                                (islands_ && islands_->pixels().any(cut.rect)));
        if (cut.builds) find_holds(cut.rect.grown(1));
    }
    if (islands_) islands_->trim(rects, world_.blocked());

    std::vector<Patch> faces;
    for (std::size_t i = 0; i < rects.size(); ++i) {
        const Rect around = rects[i].grown(1);
        // Most carves end here: any way to a hold that led through them can go around them.
        if (!may_lose_hold[i] && regions_.joins_up(around)) continue;
        std::ranges::copy(regions_.patches_in(around), std::back_inserter(faces));
    }
    return regions_.regions_of(faces, [this](Patch patch) { return is_held(patch); });
}

void Supports::find_holds(Rect rect) {
    const Level& level = world_.level();
    holds_.fill(rect, false);
    const auto hold = [&](Rect part) { holds_.fill(intersection(part, rect), true); };
    const auto hold_by = [&](const Mask& fixed, Rect within) {
        if (!fixed.any(within.grown(1))) return;
        for (int y = within.y; y < within.bottom(); ++y)
            holds_.add_row_bits({within.x, y},
                                fixed.grown_row_bits({within.x, y}) & bits_between(0, within.width));
    };
    const auto hold_around = [&](const Mask& fixed) {
        const Rect near = intersection(rect, fixed.area().grown(1));
        holds_.for_each_chunk_under(
            near, [&](std::size_t chunk) { hold_by(fixed, intersection(near, holds_.chunk_rect(chunk))); });
    };
    hold_around(world_.solid());
    for (const Polygon& anchor : level.anchors) {
        Mask fixed(intersection(bounds_of(anchor), intersection(rect, holds_.area()).grown(1)));
        fixed.fill_polygon(anchor);
        hold_around(fixed);
    }
    const Rect area = holds_.area();
    hold({area.x, area.y, level.bounds.x + 1 - area.x, area.height});
    hold({level.bounds.right() - 1, area.y, area.width, area.height});
    hold({area.x, level.bounds.bottom() - 1, area.width, area.height});
}

bool Supports::is_held(Patch patch) {
    return regions_.touches(patch, holds_) || (islands_ && regions_.touches(patch, islands_->pixels()));
}

}  // namespace rubble
