// Paint is shapes of flat colour, so a row of it is nearly the row above. As a fax machine does, this codes
// each run as one of the runs above, and how far its end has moved. That movement is in turn expected to be
// what it was in the row before, so a straight edge costs a bit or two a row, and a colour is spelt out once.
// A band of 64 rows, across the whole level, is one range-coded stream.
#include "common/protocol/packed_paint.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <vector>

#include "common/core/varint.h"
#include "common/protocol/range_coder.h"

namespace rubble {
namespace {

/// A few bytes can stand for a great many. These take about 100 MB.
constexpr std::size_t max_unpacked_strokes = 1 << 24;

struct PaintRun {
    int end = 0;
    Color color = CoatTraits::bare;
    /// How far its end is from that of the run above it.
    int slope = 0;
};
using PaintRow = std::vector<PaintRun>;

void require_sound_paint(bool holds) {
    if (!holds) throw InputError("the packed paint does not fit the level");
}

template <std::size_t Count>
constexpr std::array<Probability, Count> even_probabilities() {
    std::array<Probability, Count> probabilities{};
    probabilities.fill(even_probability);
    return probabilities;
}

template <typename Coder>
class PaintRowCoder {
public:
    PaintRowCoder(Coder& coder, int width) : coder_(coder), width_(width), above_{{width}} {}

    /// The decoder ignores `wanted`. The result lasts until the next call.
    const PaintRow& code(const PaintRow& wanted) {
        const auto is_same = [](const PaintRun& a, const PaintRun& b) {
            return a.end == b.end && a.color == b.color;
        };
        if (coder_.bit(repeats_, std::ranges::equal(wanted, above_, is_same))) return above_;
        row_.clear();
        next_ = 0;
        for (int x = 0; x < width_; x = row_.back().end) {
            while (above_[next_].end < x - farthest_slope_px) ++next_;
            row_.push_back(code_run(x, Coder::knows_values ? wanted[row_.size()] : PaintRun{}));
            require_sound_paint(row_.back().end > x);
        }
        std::swap(row_, above_);
        return above_;
    }

private:
    static constexpr int farthest_slope_px = 16;
    /// A run follows the one above that is this far from the next, or else is new.
    static constexpr std::array<int, 6> skips{0, 2, 1, 3, -1, 4};
    static constexpr std::size_t is_new = skips.size();
    /// The order in which those are asked about.
    static constexpr std::array<std::size_t, 7> choices{0, is_new, 1, 2, 3, 4, 5};

    const PaintRun* followed(std::size_t choice) const {
        const std::size_t index = next_ + skips[choice];
        return index < above_.size() ? &above_[index] : nullptr;
    }

    /// The run of its colour whose end is nearest to its own. A new length may be cheaper still.
    std::size_t choose(int x, const PaintRun& run) const {
        std::size_t best = is_new;
        int least_miss =
            run.color == above_[next_].color ? std::max(run.end - x, farthest_slope_px) : INT32_MAX;
        for (std::size_t choice = 0; choice < skips.size() && least_miss > 1; ++choice) {
            const PaintRun* other = followed(choice);
            if (other == nullptr || other->color != run.color || std::abs(run.end - other->end) >= least_miss)
                continue;
            least_miss = std::abs(run.end - other->end);
            best = choice;
        }
        return best;
    }

    PaintRun code_run(int x, const PaintRun& wanted) {
        const std::size_t chosen = Coder::knows_values ? choose(x, wanted) : 0;
        // A run that was about to close up is likely to have done so.
        const PaintRun& next = above_[next_];
        const std::size_t context = (was_new_ ? 2 : 0) + (next.end + next.slope <= x + 1 ? 1 : 0);
        std::size_t rank = 0;
        while (rank + 1 < choices.size() &&
               coder_.bit(ranks_[context * choices.size() + rank], choices[rank] != chosen))
            ++rank;
        was_new_ = choices[rank] == is_new;
        if (was_new_) {
            const Color color = code_color(wanted.color);
            const std::span steps = std::span(lengths_).subspan(color == next.color ? 16 : 0, 16);
            return {checked_end(std::int64_t{x} + code_magnitude(coder_, steps, wanted.end - x)), color};
        }
        const PaintRun* other = followed(choices[rank]);
        require_sound_paint(other != nullptr);
        next_ = std::min<std::size_t>(other - above_.data() + 1, above_.size() - 1);
        const int expected = other->end + other->slope;
        const std::span misses =
            std::span(misses_).subspan(std::size_t{16} * std::min(std::abs(other->slope), 2), 16);
        const int end =
            checked_end(std::int64_t{expected} + code_signed(coder_, misses, wanted.end - expected));
        return {end, other->color, std::abs(end - other->end) <= farthest_slope_px ? end - other->end : 0};
    }

    int checked_end(std::int64_t end) const {
        require_sound_paint(end > 0 && end <= width_);
        return static_cast<int>(end);
    }

    Color code_color(Color wanted) {
        const Color under = above_[next_].color;
        if (coder_.bit(is_under_, wanted == under)) return under;
        const Color resumed = row_.size() < 2 ? CoatTraits::bare : row_[row_.size() - 2].color;
        if (coder_.bit(is_resumed_, wanted == resumed)) return resumed;
        std::array channels{wanted.red, wanted.green, wanted.blue, wanted.alpha};
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            unsigned node = 1;
            for (int bit = 7; bit >= 0; --bit)
                node = 2 * node +
                       (coder_.bit(channels_[256 * channel + node], (channels[channel] >> bit & 1) != 0) ? 1
                                                                                                         : 0);
            channels[channel] = static_cast<std::uint8_t>(node);
        }
        return {channels[0], channels[1], channels[2], channels[3]};
    }

    Coder& coder_;
    int width_;
    PaintRow above_;
    PaintRow row_;
    /// The run above that the next is expected to follow.
    std::size_t next_ = 0;
    bool was_new_ = false;
    Probability repeats_ = even_probability;
    Probability is_under_ = even_probability;
    Probability is_resumed_ = even_probability;
    std::array<Probability, 28> ranks_ = even_probabilities<28>();
    std::array<Probability, 32> lengths_ = even_probabilities<32>();
    std::array<Probability, 48> misses_ = even_probabilities<48>();
    std::array<Probability, 1'024> channels_ = even_probabilities<1'024>();
};

Rect band_rect(Rect squares, int row) {
    return {squares.x * chunk_side_px, row * chunk_side_px, squares.width * chunk_side_px, chunk_side_px};
}

Bytes pack_band(const Coats& coats, Rect band) {
    std::array<PaintRow, chunk_side_px> rows;
    const auto reach = [](PaintRow& row, int end, Color color) {
        if (end == (row.empty() ? 0 : row.back().end)) return;
        if (row.empty() || row.back().color != color) row.push_back({end, color});
        row.back().end = end;
    };
    coats.for_each_run(band, [&](Rect run, Color color) {
        reach(rows[run.y - band.y], run.x - band.x, CoatTraits::bare);
        reach(rows[run.y - band.y], run.right() - band.x, color);
    });
    RangeEncoder encoder;
    PaintRowCoder coder(encoder, band.width);
    for (PaintRow& row : rows) {
        reach(row, band.width, CoatTraits::bare);
        coder.code(row);
    }
    return encoder.finish();
}

/// Returns the number of strokes.
std::size_t unpack_band(ByteView bytes, Rect band, Coats& coats) {
    std::vector<Coats::Strokes> squares(band.width / chunk_side_px);
    RangeDecoder decoder(bytes);
    PaintRowCoder coder(decoder, band.width);
    for (int y = 0; y < chunk_side_px; ++y) {
        int x = 0;
        for (const PaintRun& run : coder.code({})) {
            while (x < run.end) {
                const int column = x / chunk_side_px;
                x = std::min(run.end, (column + 1) * chunk_side_px);
                extend(squares[column], (y - column) * chunk_side_px + x, run.color);
            }
        }
    }
    std::size_t count = 0;
    SquarePlace place = square_at({band.x, band.y});
    for (Coats::Strokes& strokes : squares) {
        count += strokes.size();
        coats.set_square(place, std::move(strokes));
        ++place.second;
    }
    return count;
}

}  // namespace

Bytes PaintPacker::pack(const Coats& coats, Rect area) {
    Bytes out;
    const Rect squares = squares_under(area);
    for (int row = squares.y; row < squares.bottom(); ++row) {
        const std::uint64_t checksum = coats.checksum_under(band_rect(squares, row));
        if (checksum == 0) continue;
        auto& [packed_checksum, bytes] = bands_[row];
        if (std::exchange(packed_checksum, checksum) != checksum)
            bytes = pack_band(coats, band_rect(squares, row));
        put_signed_varint(out, row);
        put_varint(out, bytes.size());
        out.insert(out.end(), bytes.begin(), bytes.end());
    }
    return out;
}

Coats unpack_paint(ByteView bytes, Rect area) {
    Coats coats;
    const Rect squares = squares_under(area);
    std::size_t strokes = 0;
    int least_row = squares.y;
    for (VarintReader reader(bytes); !reader.done();) {
        const int row = reader.next_signed();
        require_sound_paint(row >= least_row && row < squares.bottom());
        least_row = row + 1;
        strokes += unpack_band(reader.take(reader.next()), band_rect(squares, row), coats);
        require_sound_paint(strokes <= max_unpacked_strokes);
    }
    return coats;
}

}  // namespace rubble
