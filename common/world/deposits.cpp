#include "common/world/deposits.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "common/core/trig.h"
#include "common/world/level.h"

namespace rubble {
namespace {

/// A picture's origin may be as far from the ground as the ground's corners are from each other, and more.
constexpr std::int64_t farthest_placement = std::int64_t{1} << 24;

/// In place of a stroke's reference to an earlier deposit: a new one follows.
constexpr std::int32_t new_deposit = -1;

Rect holding(const std::array<Pixel, 4>& corners) {
    Rect all;
    for (const Pixel corner : corners) all = enclosing(all, {corner.x, corner.y, 1, 1});
    return all;
}

/// `before` is the last placement in the list.
void append_deposit(const Deposit& deposit, Placement& before, std::vector<std::int32_t>& numbers) {
    numbers.push_back(static_cast<int>(deposit.source) | (deposit.is_flat ? 8 : 0) | deposit.scorch << 4);
    numbers.push_back(deposit.material);
    if (deposit.source == Deposit::Source::tile) numbers.push_back(deposit.layer);
    if (deposit.source == Deposit::Source::tile || deposit.source == Deposit::Source::color)
        numbers.push_back(static_cast<std::int32_t>(deposit.index));
    if (!deposit.has_picture()) return;
    const Placement now = deposit.placement;
    numbers.insert(numbers.end(), {now.x - before.x, now.y - before.y, now.angle});
    before = now;
}

class DepositsReader {
public:
    DepositsReader(std::span<const std::int32_t> numbers, const Level& level)
        : rest_(numbers), level_(level) {}

    std::optional<Deposits> read(Rect area) {
        Deposits deposits;
        while (!rest_.empty()) {
            const Pixel square{next(), next()};
            Deposits::Strokes strokes = read_square();
            if (!is_sound_ || !squares_under(area).contains(square)) return std::nullopt;
            deposits.set_square({square.y, square.x}, std::move(strokes));
        }
        return deposits;
    }

private:
    std::int32_t next(std::int32_t least = INT32_MIN, std::int32_t most = INT32_MAX) {
        is_sound_ = is_sound_ && !rest_.empty() && rest_[0] >= least && rest_[0] <= most;
        return is_sound_ ? std::exchange(rest_, rest_.subspan(1))[0] : 0;
    }

    Deposits::Strokes read_square() {
        Deposits::Strokes strokes;
        std::vector<Deposit> seen;
        for (int end = 0; end < square_pixels && is_sound_;) {
            end += next(1, square_pixels - end);
            const std::int32_t back = next(new_deposit, static_cast<std::int32_t>(seen.size()));
            if (back == new_deposit) seen.push_back(read_deposit());
            extend(strokes, end, back == 0 ? Deposit{} : seen[seen.size() - std::max(back, 1)]);
        }
        return strokes;
    }

    Deposit read_deposit() {
        const std::int32_t head = next(0, 127);
        Deposit deposit{static_cast<Deposit::Source>(head & 7),
                        static_cast<MaterialId>(next(0, max_materials)), static_cast<std::uint8_t>(head >> 4),
                        (head & 8) != 0};
        if (deposit.source == Deposit::Source::tile) deposit.layer = next(0, UINT16_MAX);
        if (deposit.source == Deposit::Source::tile || deposit.source == Deposit::Source::color)
            deposit.index = next(0);
        if (deposit.has_picture()) {
            const std::int64_t x = std::int64_t{before_.x} + next();
            const std::int64_t y = std::int64_t{before_.y} + next();
            const std::optional<Placement> placement = Placement::checked(x, y, next());
            is_sound_ = is_sound_ && placement;
            before_ = deposit.placement = placement.value_or(Placement{});
        }
        is_sound_ = is_sound_ && deposit.fits(level_);
        return deposit;
    }

    std::span<const std::int32_t> rest_;
    const Level& level_;
    Placement before_;
    bool is_sound_ = true;
};

}  // namespace

Placement Placement::of(Vec2 point, Vec2 place, double degrees) {
    const int angle = round_to_int(wrap_degrees(degrees) * steps_per_degree);
    const SinCos turn = sin_cos_degrees(static_cast<double>(angle) / steps_per_degree);
    return {round_to_int((place.x - (turn.cos * point.x - turn.sin * point.y)) * steps_per_px),
            round_to_int((place.y - (turn.sin * point.x + turn.cos * point.y)) * steps_per_px),
            static_cast<std::int16_t>(angle)};
}

std::optional<Placement> Placement::checked(std::int64_t x, std::int64_t y, std::int64_t angle) {
    if (std::max(std::abs(x), std::abs(y)) > farthest_placement || std::abs(angle) > half_turn)
        return std::nullopt;
    return Placement{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y),
                     static_cast<std::int16_t>(angle)};
}

Projection::Projection(Placement placement) : placement_(placement) {
    const SinCos turn = sin_cos_degrees(static_cast<double>(placement.angle) / Placement::steps_per_degree);
    sin_ = round_to_int(turn.sin * (1 << fraction_bits));
    cos_ = round_to_int(turn.cos * (1 << fraction_bits));
}

Rect Projection::source_of(Rect rect) const {
    const int right = rect.right() - 1;
    const int bottom = rect.bottom() - 1;
    return holding({source_of(Pixel{rect.x, rect.y}), source_of(Pixel{right, rect.y}),
                    source_of(Pixel{rect.x, bottom}), source_of(Pixel{right, bottom})});
}

Rect Projection::place_of(Rect source) const {
    constexpr int steps = Placement::steps_per_px;
    const auto corner = [&](int x, int y) {
        const Placement placed = place_of(Placement{x * steps, y * steps});
        return Pixel{floor_div(placed.x, steps), floor_div(placed.y, steps)};
    };
    return holding({corner(source.x, source.y), corner(source.right(), source.y),
                    corner(source.x, source.bottom()), corner(source.right(), source.bottom())});
}

Placement Projection::place_of(Placement inner) const {
    const auto moved = [](std::int32_t origin, std::int64_t turned) {
        const std::int64_t offset = (turned + (1 << (fraction_bits - 1))) >> fraction_bits;
        return static_cast<std::int32_t>(
            std::clamp(origin + offset, -farthest_placement, farthest_placement));
    };
    constexpr int turn = 2 * Placement::half_turn;
    const int angle = placement_.angle + inner.angle;
    return {moved(placement_.x, cos_ * inner.x - sin_ * inner.y),
            moved(placement_.y, sin_ * inner.x + cos_ * inner.y),
            static_cast<std::int16_t>(angle - floor_div(angle + Placement::half_turn, turn) * turn)};
}

bool Deposit::fits(const Level& level) const {
    if (source == Source::none || source > Source::fill || material > max_materials || scorch > 7)
        return false;
    if (!Placement::checked(placement.x, placement.y, placement.angle)) return false;
    return source != Source::tile || (index < level.tile_kinds.size() && layer < level.layers.size());
}

Deposit Deposit::flattened(Pixel at) const {
    Deposit flat = *this;
    flat.scorch = 0;
    if (source == Source::material) {
        // It takes up its texture wherever it lands, so that a heap of it is one stroke.
        flat.placement = {};
    } else if (has_picture() && !is_flat) {
        const Pixel from = Projection(placement).source_of(at);
        flat.is_flat = true;
        flat.placement = {from.x, from.y};
    }
    return flat;
}

void DepositTraits::hash(Hasher& hasher, const Deposit& deposit) {
    hasher.add(deposit.source, deposit.material, deposit.scorch, deposit.is_flat, deposit.index,
               deposit.layer, deposit.placement.x, deposit.placement.y, deposit.placement.angle);
}

Mask pixels_of(const Deposits& deposits, Rect within) {
    if (deposits.empty()) return {};
    return deposits.pixels_where(within, [](const Deposit& /*any*/) { return true; });
}

DepositImage::DepositImage(Rect area)
    : area_(area),
      indices_(static_cast<std::size_t>(area.width) * area.height),
      palette_(1),
      places_{{Deposit{}, 0}} {}

DepositImage::Index DepositImage::index_of(const Deposit& deposit) {
    const auto [entry, is_new] = places_.try_emplace(deposit, static_cast<Index>(palette_.size()));
    if (is_new) palette_.push_back(deposit);
    return entry->second;
}

void DepositImage::write_to(Deposits& deposits) const {
    const Rect touched = squares_under(area_);
    for (int i = 0; i < touched.width * touched.height; ++i) {
        const SquarePlace place{touched.y + i / touched.width, touched.x + i % touched.width};
        const Rect square = square_rect(place);
        const Rect part = intersection(square, area_);
        Deposits::Strokes strokes;
        int done = 0;
        const auto reach = [&](int end, Index index) {
            if (end > done) extend(strokes, done = end, palette_[index]);
        };
        for (int y = part.y; y < part.bottom(); ++y) {
            const int start = (y - square.y) * chunk_side_px + part.x - square.x;
            reach(start, 0);
            const Index* const row = &indices_[offset_of({part.x, y})];
            for (int x = 1; x <= part.width; ++x) {
                if (x == part.width || row[x] != row[x - 1]) reach(start + x, row[x - 1]);
            }
        }
        reach(square_pixels, 0);
        deposits.set_square(place, std::move(strokes));
    }
}

std::vector<std::int32_t> numbers_of(const Deposits& deposits) {
    std::vector<std::int32_t> numbers;
    Placement before;
    for (const auto& [place, square] : deposits.squares()) {
        numbers.insert(numbers.end(), {place.second, place.first});
        std::map<Deposit, int> seen;
        int done = 0;
        for (const auto& [end, deposit] : square->strokes) {
            numbers.push_back(end - std::exchange(done, end));
            if (DepositTraits::is_bare(deposit)) {
                numbers.push_back(0);
                continue;
            }
            const auto count = static_cast<int>(seen.size());
            const auto [entry, is_new] = seen.try_emplace(deposit, count);
            numbers.push_back(is_new ? new_deposit : count - entry->second);
            if (is_new) append_deposit(deposit, before, numbers);
        }
    }
    return numbers;
}

std::optional<Deposits> deposits_from(std::span<const std::int32_t> numbers, const Level& level, Rect area) {
    return DepositsReader(numbers, level).read(area);
}

}  // namespace rubble
