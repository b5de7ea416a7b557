#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "common/core/hash.h"
#include "common/world/mask.h"

namespace rubble {

/// The row and column of a square of chunk_side_px, counted from the origin.
using SquarePlace = std::pair<int, int>;
inline constexpr int square_pixels = chunk_side_px * chunk_side_px;

constexpr SquarePlace square_at(Pixel pixel) {
    return {floor_div(pixel.y, chunk_side_px), floor_div(pixel.x, chunk_side_px)};
}

constexpr Rect square_rect(SquarePlace place) {
    return {place.second * chunk_side_px, place.first * chunk_side_px, chunk_side_px, chunk_side_px};
}

/// The columns and rows of the squares that touch a rectangle.
constexpr Rect squares_under(Rect rect) {
    if (rect.empty()) return {};
    const SquarePlace first = square_at({rect.x, rect.y});
    const SquarePlace last = square_at({rect.right() - 1, rect.bottom() - 1});
    return {first.second, first.first, last.second + 1 - first.second, last.first + 1 - first.first};
}

/// Pixels of one value in a square, in reading order, from the end of the stroke before.
template <typename Value>
struct Stroke {
    std::uint16_t end = 0;
    Value value;
    bool operator==(const Stroke&) const = default;
};

/// Makes the strokes reach `end`, with a value.
template <typename Value>
void extend(std::vector<Stroke<Value>>& strokes, int end, const Value& value) {
    if (strokes.empty() || strokes.back().value != value) strokes.push_back({0, value});
    strokes.back().end = static_cast<std::uint16_t>(end);
}

/// A value for each pixel, run-length coded in squares. A pixel has only its last value, so the size is
/// bounded by the area, however often that has been written. Copies share the squares that neither has
/// changed.
///
/// `Traits` has `bare`, the value of a pixel that has none; is_bare(value); and hash(hasher, value).
template <typename Value, typename Traits>
class StrokeMap {
public:
    using Strokes = std::vector<Stroke<Value>>;
    struct Square {
        Strokes strokes;
        std::uint64_t checksum = 0;
    };

    bool operator==(const StrokeMap& other) const {
        return std::ranges::equal(squares_, other.squares_, [](const auto& a, const auto& b) {
            return a.first == b.first && a.second->strokes == b.second->strokes;
        });
    }
    bool empty() const { return squares_.empty(); }
    /// 0 while it is empty.
    std::uint64_t checksum() const { return checksum_; }
    const std::map<SquarePlace, std::shared_ptr<const Square>>& squares() const { return squares_; }

    /// Null if the pixel is bare.
    const Value* at(Pixel pixel) const {
        const auto found = squares_.find(square_at(pixel));
        if (found == squares_.end()) return nullptr;
        const Rect square = square_rect(found->first);
        const int index = (pixel.y - square.y) * chunk_side_px + pixel.x - square.x;
        const Value& value =
            std::ranges::upper_bound(found->second->strokes, index, {}, &Stroke<Value>::end)->value;
        return Traits::is_bare(value) ? nullptr : &value;
    }

    /// The squares that touch a rectangle.
    StrokeMap under(Rect rect) const {
        StrokeMap part;
        for_each_square(rect, [&](const auto& entry) {
            part.squares_.insert(part.squares_.end(), entry);
            part.checksum_ ^= entry.second->checksum;
        });
        return part;
    }

    /// Of the squares that touch a rectangle.
    std::uint64_t checksum_under(Rect rect) const {
        std::uint64_t checksum = 0;
        for_each_square(rect, [&](const auto& entry) { checksum ^= entry.second->checksum; });
        return checksum;
    }

    /// Calls visit(run, value) for each run of pixels within a rectangle and a row that is not bare.
    template <typename Visit>
    void for_each_run(Rect rect, Visit visit) const {
        for_each_square(rect, [&](const auto& entry) {
            const Rect square = square_rect(entry.first);
            const Strokes& strokes = entry.second->strokes;
            int at = std::max(rect.y - square.y, 0) * chunk_side_px;
            const int last = std::min(rect.bottom() - square.y, chunk_side_px) * chunk_side_px;
            for (auto stroke = std::ranges::upper_bound(strokes, at, {}, &Stroke<Value>::end); at < last;
                 ++stroke) {
                if (Traits::is_bare(stroke->value)) at = stroke->end;
                while (at < std::min<int>(stroke->end, last)) {
                    const int width = std::min(stroke->end - at, chunk_side_px - at % chunk_side_px);
                    const Rect run = intersection(
                        rect, {square.x + at % chunk_side_px, square.y + at / chunk_side_px, width, 1});
                    if (!run.empty()) visit(run, stroke->value);
                    at += width;
                }
            }
        });
    }

    /// The pixels of a rectangle whose values pass a test.
    template <typename Test>
    Mask pixels_where(Rect rect, Test test) const {
        Mask pixels(rect);
        for_each_run(rect, [&](Rect run, const Value& value) {
            if (test(value)) pixels.fill(run, true);
        });
        return pixels;
    }

    /// The strokes' ends must rise, to square_pixels. A square that is all bare is dropped.
    void set_square(SquarePlace place, Strokes strokes) {
        if (const auto old = squares_.extract(place)) checksum_ ^= old.mapped()->checksum;
        if (strokes.size() == 1 && Traits::is_bare(strokes[0].value)) return;
        Hasher hasher;
        hasher.add(place.first, place.second);
        for (const Stroke<Value>& stroke : strokes) Traits::hash(hasher.add(stroke.end), stroke.value);
        checksum_ ^= hasher.value();
        strokes.shrink_to_fit();
        squares_.emplace(place, std::make_shared<const Square>(Square{std::move(strokes), hasher.value()}));
    }

    /// Gives each pixel of a shape change(its value). It costs the number of runs, and not the area.
    template <typename Change>
    void change(const Mask& shape, Change change) {
        const bool changes_bare = !Traits::is_bare(change(Traits::bare));
        const Rect touched = squares_under(shape.area());
        for (SquarePlace place{touched.y, 0}; place.first < touched.bottom(); ++place.first) {
            for (place.second = touched.x; place.second < touched.right(); ++place.second) {
                if ((changes_bare || squares_.contains(place)) && shape.any(square_rect(place)))
                    change_square(place, shape, change);
            }
        }
    }

    /// With change(value) in place of every value.
    template <typename Change>
    StrokeMap changed(Change change) const {
        StrokeMap result;
        for (const auto& [place, square] : squares_) {
            Strokes strokes;
            for (const Stroke<Value>& stroke : square->strokes)
                extend(strokes, stroke.end, change(stroke.value));
            result.set_square(place, std::move(strokes));
        }
        return result;
    }

    /// Takes another's values, wherever those are not bare.
    void overlay(const StrokeMap& top) {
        for (const auto& [place, square] : top.squares_) {
            if (squares_.try_emplace(place, square).second) {
                checksum_ ^= square->checksum;
                continue;
            }
            Rewriter rewriter(strokes_at(place));
            for (const Stroke<Value>& stroke : square->strokes) {
                rewriter.advance(stroke.end, [&](const Value& old) {
                    return Traits::is_bare(stroke.value) ? old : stroke.value;
                });
            }
            set_square(place, std::move(rewriter.strokes));
        }
    }

private:
    /// Goes through a square's strokes and makes new ones of them.
    struct Rewriter {
        explicit Rewriter(const Strokes& before) : old(before.begin()) {}

        template <typename Change>
        void advance(int end, Change change) {
            while (done < end) {
                if (old->end <= done) ++old;
                done = std::min<int>(end, old->end);
                extend<Value>(strokes, done, change(old->value));
            }
        }

        typename Strokes::const_iterator old;
        int done = 0;
        Strokes strokes;
    };

    const Strokes& strokes_at(SquarePlace place) const {
        static const Strokes all_bare{{square_pixels, Traits::bare}};
        const auto found = squares_.find(place);
        return found != squares_.end() ? found->second->strokes : all_bare;
    }

    template <typename Visit>
    void for_each_square(Rect rect, Visit visit) const {
        const Rect wanted = squares_under(rect);
        for (int row = wanted.y; row < wanted.bottom() && !empty(); ++row) {
            const auto end = squares_.lower_bound({row, wanted.right()});
            for (auto square = squares_.lower_bound({row, wanted.x}); square != end; ++square) visit(*square);
        }
    }

    template <typename Change>
    void change_square(SquarePlace place, const Mask& shape, Change change) {
        const Rect square = square_rect(place);
        const auto keep = [](const Value& old) { return old; };
        Rewriter rewriter(strokes_at(place));
        for (int y = 0; y < chunk_side_px; ++y) {
            const std::uint64_t bits = shape.row_bits({square.x, square.y + y});
            for (int x = 0; x < chunk_side_px && bits >> x != 0;) {
                x += std::countr_zero(bits >> x);
                rewriter.advance(y * chunk_side_px + x, keep);
                x += std::countr_one(bits >> x);
                rewriter.advance(y * chunk_side_px + x, change);
            }
        }
        rewriter.advance(square_pixels, keep);
        set_square(place, std::move(rewriter.strokes));
    }

    std::map<SquarePlace, std::shared_ptr<const Square>> squares_;
    std::uint64_t checksum_ = 0;
};

}  // namespace rubble
