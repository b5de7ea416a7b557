// Connected-component labelling in two levels, so that a question about a large mask costs about as much as
// its answer. Within a chunk, the runs of set pixels in each row are joined to those above by union-find,
// which gives its patches. Between chunks, a depth-first search follows patches whose pixels meet at a
// border. An edit makes only the chunks that it touched label themselves again, and a search marks patches
// with its own number, so nothing is ever cleared.

#include "common/world/regions.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace rubble {
namespace {

/// In the order of the borders, so that the way down is the last on a stack.
constexpr std::array<Pixel, 4> border_ways{{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}};
constexpr int last_in_chunk = chunk_side_px - 1;

}  // namespace

Regions::Labels::Labels(const Chunk& bits) {
    // Until the end, a run's label is the place of an earlier run that it joins, or its own place.
    const auto root_of = [&](std::size_t run) {
        while (runs[run].label != run) run = runs[run].label = runs[runs[run].label].label;
        return static_cast<std::uint16_t>(run);
    };
    runs.reserve(std::size_t{2} * chunk_side_px);
    std::size_t above = 0;
    for (int row = 0; row < chunk_side_px; ++row) {
        const std::size_t first = runs.size();
        for (std::uint64_t rest = bits[row]; rest != 0;) {
            const int x = std::countr_zero(rest);
            const int width = std::countr_one(rest >> x);
            rest &= ~bits_between(x, x + width);
            const auto own = static_cast<std::uint16_t>(runs.size());
            runs.push_back({static_cast<std::uint8_t>(row), static_cast<std::uint8_t>(x),
                            static_cast<std::uint8_t>(width), own});
            while (above < first && runs[above].x + runs[above].width <= x) ++above;
            for (std::size_t other = above; other < first && runs[other].x < x + width; ++other) {
                const std::uint16_t a = root_of(other);
                const std::uint16_t b = root_of(own);
                runs[std::max(a, b)].label = std::min(a, b);
            }
        }
        above = first;
    }
    std::uint16_t count = 0;
    for (std::size_t i = 0; i < runs.size(); ++i)
        runs[i].label = runs[i].label == i ? count++ : runs[runs[i].label].label;
    if (count > 1) std::ranges::stable_sort(runs, {}, &Run::label);
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const Run run = runs[i];
        if (run.label == starts.size()) starts.push_back(static_cast<std::uint16_t>(i));
        const auto mark = static_cast<std::uint16_t>(run.label + 1);
        if (run.row == 0) std::fill_n(borders[0].begin() + run.x, run.width, mark);
        if (run.x == 0) borders[1][run.row] = mark;
        if (run.x + run.width == chunk_side_px) borders[2][run.row] = mark;
        if (run.row == last_in_chunk) std::fill_n(borders[3].begin() + run.x, run.width, mark);
    }
    starts.push_back(static_cast<std::uint16_t>(runs.size()));
}

Regions::Regions(const Mask& mask, ChunkBits bits_of)
    : mask_(mask), bits_of_(std::move(bits_of)), pages_(mask.chunks().size() / chunks_a_page + 1) {}

void Regions::forget(Rect changed) {
    mask_.for_each_chunk_under(changed, [&](std::size_t chunk) { entry_of(chunk).labels.reset(); });
}

std::vector<Patch> Regions::patches_in(Rect rect) {
    std::vector<Patch> patches;
    mask_.for_each_chunk_under(rect, [&](std::size_t chunk) {
        const std::size_t count = labels_of(chunk).starts.size() - 1;
        const Rect whole = mask_.chunk_rect(chunk);
        const Rect local = rect.moved({-whole.x, -whole.y});
        for (Patch patch{static_cast<std::uint32_t>(chunk)}; patch.label < count; ++patch.label) {
            const auto is_inside = [&](Run run) { return overlap({run.x, run.row, run.width, 1}, local); };
            if (std::ranges::any_of(runs_of(patch), is_inside)) patches.push_back(patch);
        }
    });
    return patches;
}

bool Regions::joins_up(Rect rect) {
    const std::vector<Patch> patches = patches_in(rect);
    if (patches.size() <= 1) return true;
    last_stale_search_ = search_count_;
    std::vector<Patch> reached;
    search(patches[0], mask_.chunks_under(rect), {}, reached);
    return std::ranges::all_of(patches, [&](Patch patch) { return search_of(patch) == search_count_; });
}

std::vector<Region> Regions::regions_of(std::span<const Patch> patches, const PatchTest& excludes) {
    last_stale_search_ = search_count_;
    std::vector<Region> regions;
    std::vector<Patch> reached;
    for (const Patch start : patches) {
        if (search_of(start) > last_stale_search_) continue;
        if (!search(start, mask_.chunks_under(mask_.area()), excludes, reached)) continue;
        const Rect first = rect_of(start, runs_of(start)[0]);
        Region& region = regions.emplace_back(Region{reached, 0, {first.x, first.y}});
        for (const Patch patch : reached) {
            for (const Run run : runs_of(patch)) region.pixels += run.width;
        }
    }
    return regions;
}

std::vector<std::uint64_t> Regions::group(std::span<const Pixel> pixels) {
    std::vector<Patch> patches;
    for (const Pixel pixel : pixels) patches.push_back(patches_in({pixel.x, pixel.y, 1, 1}).at(0));
    regions_of(patches);
    std::vector<std::uint64_t> groups(patches.size());
    std::ranges::transform(patches, groups.begin(), [&](Patch patch) { return search_of(patch); });
    return groups;
}

bool Regions::touches(Patch patch, const Mask& other) {
    const Chunk& bits = other.chunks()[patch.chunk];
    return bits != Chunk{} && std::ranges::any_of(runs_of(patch), [&](Run run) {
               return (bits[run.row] & bits_between(run.x, run.x + run.width)) != 0;
           });
}

Mask Regions::mask_at(Pixel pixel) {
    const std::vector<Region> found = regions_of(patches_in({pixel.x, pixel.y, 1, 1}));
    if (found.empty()) return {};
    Rect area;
    for (const Patch patch : found[0].patches) {
        for (const Run run : runs_of(patch)) area = enclosing(area, rect_of(patch, run));
    }
    Mask mask(area);
    for (const Patch patch : found[0].patches) {
        for (const Run run : runs_of(patch)) mask.fill(rect_of(patch, run), true);
    }
    return mask;
}

void Regions::draw(const Region& region, Mask& target) {
    for (const Patch patch : region.patches) {
        Chunk bits = target.chunks()[patch.chunk];
        for (const Run run : runs_of(patch)) bits[run.row] |= bits_between(run.x, run.x + run.width);
        target.set_chunk(patch.chunk, bits);
    }
}

Regions::LabelledChunk& Regions::entry_of(std::size_t chunk) {
    std::unique_ptr<Page>& page = pages_[chunk / chunks_a_page];
    if (!page) page = std::make_unique<Page>();
    return (*page)[chunk % chunks_a_page];
}

const Regions::Labels& Regions::labels_of(std::size_t chunk) {
    LabelledChunk& entry = entry_of(chunk);
    if (entry.labels) return *entry.labels;
    const Chunk bits = bits_of_ ? bits_of_(chunk) : mask_.chunks()[chunk];
    const auto every_row_is = [&](std::uint64_t word) {
        return std::ranges::all_of(bits, [&](std::uint64_t row) { return row == word; });
    };
    std::shared_ptr<const Labels>* source = &entry.labels;
    if (every_row_is(0)) source = &empty_;
    if (every_row_is(~std::uint64_t{0})) source = &full_;
    if (!*source) *source = std::make_shared<const Labels>(bits);
    entry.labels = *source;
    entry.searches.assign(entry.labels->starts.size() - 1, 0);
    return *entry.labels;
}

std::span<const Regions::Run> Regions::runs_of(Patch patch) {
    const Labels& labels = labels_of(patch.chunk);
    return std::span(labels.runs).first(labels.starts[patch.label + 1]).subspan(labels.starts[patch.label]);
}

Rect Regions::rect_of(Patch patch, Run run) const {
    const Rect whole = mask_.chunk_rect(patch.chunk);
    return {whole.x + run.x, whole.y + run.row, run.width, 1};
}

/// `within` is in columns and rows of chunks.
void Regions::add_neighbours(Patch patch, Rect within, std::vector<Patch>& found) {
    const Labels& own = labels_of(patch.chunk);
    const int columns = mask_.chunk_columns();
    const Pixel place{static_cast<int>(patch.chunk) % columns, static_cast<int>(patch.chunk) / columns};
    for (std::size_t side = 0; side < border_ways.size(); ++side) {
        const Pixel next = place + border_ways[side];
        const auto& border = own.borders[side];
        if (!within.contains(next) || std::ranges::find(border, patch.label + 1) == border.end()) continue;
        const auto chunk = static_cast<std::uint32_t>(next.y * columns + next.x);
        const auto& facing = labels_of(chunk).borders[border_ways.size() - 1 - side];
        std::uint16_t last = 0;
        for (std::size_t i = 0; i < border.size(); ++i) {
            if (facing[i] == last || facing[i] == 0 || border[i] != patch.label + 1) continue;
            last = facing[i];
            found.push_back({chunk, static_cast<std::uint16_t>(last - 1)});
        }
    }
}

/// Says whether it reached the whole region. If it meets a patch that an earlier search of the same call
/// marked, that search stopped at an excluded patch, so this one may stop too.
bool Regions::search(Patch from, Rect within, const PatchTest& excludes, std::vector<Patch>& reached) {
    const std::uint64_t own = ++search_count_;
    reached.clear();
    for (std::vector<Patch> stack{from}; !stack.empty();) {
        const Patch patch = stack.back();
        stack.pop_back();
        const std::uint64_t before = std::exchange(search_of(patch), own);
        if (before == own) continue;
        if (before > last_stale_search_ || (excludes && excludes(patch))) return false;
        reached.push_back(patch);
        add_neighbours(patch, within, stack);
    }
    return true;
}

}  // namespace rubble
