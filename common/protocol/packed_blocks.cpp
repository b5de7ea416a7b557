#include "common/protocol/packed_blocks.h"

#include "common/world/blocks.h"

namespace rubble {
namespace {

enum class Guess : std::uint8_t { unmoved, falling, straight, near };

Members members_of(const BurstView& burst, GroupKey key) {
    Members members = 0;
    for (const BlockView block : burst.blocks) members |= Members{1} << (block.part - first_member(key));
    return members;
}

BlockPlace place_of(BlockView block) {
    return {block.y, block.x, block.angle};
}

BlockGuess guessed_place(const BlockOutlook& outlook, Guess guess) {
    if (guess == Guess::near) return Extrapolation().line(outlook.last, {});
    BlockGuess place = outlook.line;
    if (guess == Guess::falling) place[0] += outlook.drop;
    return place;
}

int bits_in(std::int64_t steps) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::abs(steps))));
}

/// Only the encoder's choice: any guess decodes.
Guess best_guess(const BlockOutlook& outlook, const BlockPlace& place) {
    if (place == outlook.last) return Guess::unmoved;
    if (outlook.habit <= Habit::seen_once) return Guess::near;
    Guess best = Guess::near;
    int least_bits = INT32_MAX;
    for (const Guess guess : {Guess::falling, Guess::near, Guess::straight}) {
        const BlockGuess guessed = guessed_place(outlook, guess);
        int bits = 0;
        for (std::size_t axis = 0; axis < place.size(); ++axis) {
            bits += bits_in(steps_between(nearest_step(guessed[axis]), place[axis], axis));
        }
        if (bits < least_bits) best = guess;
        least_bits = std::min(least_bits, bits);
        if (bits <= 3 && outlook.habit == Habit::flying) break;
    }
    return best;
}

template <typename Coder>
Guess code_guess(Coder& coder, BlockChances& chances, Habit habit, Guess guess) {
    Chance* choice = &chances.all[static_cast<std::size_t>(habit) * BlockChances::per_choice];
    if (!coder.bit(choice[0], guess != Guess::unmoved)) return Guess::unmoved;
    if (habit <= Habit::seen_once) return Guess::near;
    if (!coder.bit(choice[1], guess != Guess::falling)) return Guess::falling;
    return coder.bit(choice[2], guess != Guess::straight) ? Guess::near : Guess::straight;
}

template <typename Coder>
BlockPlace code_block(Coder& coder, BlockChances& chances, const BlockOutlook& outlook, BlockPlace place) {
    const bool encoding = !std::is_same_v<Coder, RangeDecoder>;
    const Guess guess =
        code_guess(coder, chances, outlook.habit, encoding ? best_guess(outlook, place) : Guess::unmoved);
    if (guess == Guess::unmoved) return outlook.last;
    const BlockGuess guessed = guessed_place(outlook, guess);
    int worst_bits = 0;
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
        const std::int64_t step = nearest_step(guessed[axis]);
        const std::size_t context =
            (static_cast<std::size_t>(outlook.habit) * 3 + static_cast<std::size_t>(guess) - 1) * 5 +
            std::min(worst_bits, 4);
        const std::span miss_chances(
            &chances.all[BlockChances::choices + (axis * BlockChances::miss_contexts + context) * BlockChances::per_miss],
            BlockChances::per_miss);
        const int side = guessed[axis] < step << guess_shift ? -1 : 1;
        const std::int64_t miss =
            side * std::int64_t{code_signed(coder, miss_chances,
                                            static_cast<std::int32_t>(side * steps_between(step, place[axis], axis)))};
        place[axis] = static_cast<std::int32_t>(step + miss);
        worst_bits = std::max(worst_bits, bits_in(miss));
    }
    place[angle_axis] &= block_angle_steps - 1;
    return place;
}

/// Sent only where there is no baseline to take it from.
template <typename Coder>
BurstView code_burst_header(Coder& coder, const BurstContext& context, const BurstView& burst) {
    const auto code_number = [&](std::uint32_t number) {
        std::array<Chance, 3> chances{even_chance, 4032, 1365};
        return static_cast<std::uint32_t>(code_signed(coder, chances, static_cast<std::int32_t>(number)));
    };
    BurstView header{.id = context.key.index};
    header.layer = static_cast<std::uint16_t>(code_number(burst.layer));
    header.tile_kind = code_number(burst.tile_kind);
    header.born = context.tick - code_number(context.tick - burst.born);
    return header;
}

}  // namespace

const BlockChances block_priors = [] {
    BlockChances chances{};
    chances.all.fill(even_chance);
    return chances;
}();

std::vector<int> block_gravities(const MatchSetup& setup) {
    std::vector<int> gravities;
    for (const DebrisSettings& debris : debris_settings_by_kind(*setup.level, setup.settings)) {
        const double steps_per_s2 = setup.settings.physics.gravity * debris.gravity_scale * block_steps_per_px;
        gravities.push_back(round_to_int(steps_per_s2 * (1 << guess_shift) / (ticks_per_second * ticks_per_second)));
    }
    return gravities;
}

template <typename Coder>
View code_blocks(Coder& coder, BlockChances& chances, const BurstContext& context, const View& bodies) {
    const auto& [key, tick, baselines, gravities] = context;
    static const BurstView none;
    const BurstView& now = bodies.bursts.empty() ? none : bodies.bursts[0];
    std::array<Members, max_baselines> before{};
    for (std::size_t i = 0; i < baselines.size(); ++i) before[i] = members_of(baselines[i].bodies->bursts[0], key);
    const Members members = code_members(coder, group_span(key.kind), before[0], members_of(now, key));
    if (members == 0) return {};

    BurstView burst = baselines.empty() ? code_burst_header(coder, context, now) : baselines[0].bodies->bursts[0];
    burst.blocks.clear();
    const BlockForecast forecast(tick, baselines, burst.tile_kind < gravities.size() ? gravities[burst.tile_kind] : 0);
    BlockPlace place{};
    for (Members left = members; left != 0; left &= left - 1) {
        const auto n = static_cast<std::uint32_t>(std::countr_zero(left));
        std::array<BlockPlace, max_baselines> past{};
        std::size_t seen = 0;
        for (; seen < baselines.size(); ++seen) {
            const auto index = place_among(before[seen], n);
            if (!index) break;
            past[seen] = place_of(baselines[seen].bodies->bursts[0].blocks[*index]);
        }
        const BlockOutlook outlook = seen == 0 ? BlockOutlook{.last = place} : forecast.outlook({past.data(), seen});
        place = code_block(coder, chances, outlook, now.blocks.empty() ? BlockPlace() : place_of(now.blocks[burst.blocks.size()]));
        burst.blocks.push_back({place[1], place[0], static_cast<std::uint16_t>(place[angle_axis]),
                                static_cast<std::uint8_t>(first_member(key) + n)});
    }
    View result;
    result.bursts.push_back(std::move(burst));
    return result;
}

template View code_blocks(RangeEncoder&, BlockChances&, const BurstContext&, const View&);
template View code_blocks(RangeDecoder&, BlockChances&, const BurstContext&, const View&);

}  // namespace rubble
