#include "common/protocol/packed_rows.h"

#include <algorithm>

namespace rubble {
namespace {

using Row = std::span<const std::int32_t>;

struct RowProbabilities {
    explicit RowProbabilities(const KindTable& table) {
        columns.reserve(table.columns.size());
        for (const Column& column : table.columns) {
            const Probability exact = column.predict == Predict::rare   ? 4064
                                      : column.predict == Predict::hold ? 3840
                                                                        : even_probability;
            columns.push_back({exact, even_probability, 1024, 1024, 1024, 640});
        }
    }

    Probability unchanged = even_probability;
    /// For code_signed(), by column.
    std::vector<std::array<Probability, 6>> columns;
};

Members members_of(const Rows& rows, std::uint32_t span) {
    Members members = 0;
    for (const std::uint32_t number : rows.numbers) members |= Members{1} << number % span;
    return members;
}

/// Empty if the group lacks that member.
Row member_row(const Rows& rows, Members members, std::uint32_t n) {
    const std::optional<std::size_t> place = place_among(members, n);
    return place ? rows[*place] : Row();
}

}  // namespace

template <typename Coder>
Rows code_rows(Coder& coder, const KindTable& table, std::uint32_t group_index, const Rows& now,
               const RowBaselines& baselines) {
    const std::uint32_t span = table.group_span;
    const Members in_last = members_of(baselines.last, span);
    const Members in_earlier = members_of(baselines.earlier, span);
    const Members members = code_members(coder, span, in_last, members_of(now, span));

    RowProbabilities probabilities(table);
    Rows result{table.columns.size()};
    result.numbers.reserve(std::popcount(members));
    result.values.reserve(std::popcount(members) * result.width);
    std::vector<std::int32_t> neighbour(result.width);
    for (Members left = members; left != 0; left &= left - 1) {
        const auto n = static_cast<std::uint32_t>(std::countr_zero(left));
        const Row known = member_row(baselines.last, in_last, n);
        const Row last = known.empty() ? Row(neighbour) : known;
        const Row earlier = known.empty() ? Row() : member_row(baselines.earlier, in_earlier, n);
        const Row given = Coder::knows_values ? now[result.numbers.size()] : last;
        const std::span row = result.add(group_index * span + n);
        std::ranges::copy(last, row.begin());
        const bool changed = coder.bit(probabilities.unchanged, !std::ranges::equal(given, last));
        for (std::size_t i = 0; changed && i < row.size(); ++i) {
            std::int64_t guess = last[i];
            if (table.columns[i].predict == Predict::linear && !earlier.empty())
                guess += (guess - earlier[i]) * baselines.age / baselines.gap;
            const auto miss = static_cast<std::int32_t>(given[i] - guess);
            row[i] = static_cast<std::int32_t>(guess + code_signed(coder, probabilities.columns[i], miss));
        }
        std::ranges::copy(row, neighbour.begin());
    }
    return result;
}

template Rows code_rows(RangeEncoder&, const KindTable&, std::uint32_t, const Rows&, const RowBaselines&);
template Rows code_rows(RangeDecoder&, const KindTable&, std::uint32_t, const Rows&, const RowBaselines&);

}  // namespace rubble
