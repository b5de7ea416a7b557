#include "common/protocol/packed_rows.h"

#include <algorithm>

namespace rubble {
namespace {

/// For code_signed().
using ColumnProbabilities = std::array<Probability, 6>;

constexpr ColumnProbabilities first_probabilities(Predict predict) {
    const Probability exact = predict == Predict::rare   ? 4064
                              : predict == Predict::hold ? 3840
                                                         : even_probability;
    return {exact, even_probability, 1024, 1024, 1024, 640};
}

/// Null if the group lacks that member.
const std::int32_t* member_row(const MemberRows& group, int n) {
    return (group.members >> n & 1) != 0 ? group.rows[n] : nullptr;
}

/// `row_for(n)` is called once a member is known to be there. It gives the row to write, or the place for the
/// one that is read, which must stay put.
template <typename Coder, typename RowFor>
void code_rows(Coder& coder, const KindTable& table, Members members, const MemberBaselines& baselines,
               RowFor row_for) {
    static constexpr std::array<std::int32_t, max_columns> zeros{};
    const std::span<const Column> columns = table.columns;
    Probability unchanged = even_probability;
    std::array<ColumnProbabilities, max_columns> probabilities;
    std::ranges::transform(columns, probabilities.begin(), first_probabilities, &Column::predict);

    const std::int32_t* neighbour = zeros.data();
    for (Members left = members; left != 0; left &= left - 1) {
        const int n = std::countr_zero(left);
        const std::int32_t* known = member_row(baselines.last, n);
        const std::int32_t* last = known != nullptr ? known : neighbour;
        const std::int32_t* earlier = known != nullptr ? member_row(baselines.earlier, n) : nullptr;
        auto* const row = row_for(n);
        neighbour = row;
        if constexpr (!Coder::knows_values) std::copy_n(last, columns.size(), row);
        const bool differs =
            Coder::knows_values && row != last && !std::equal(row, row + columns.size(), last);
        if (!coder.bit(unchanged, differs)) continue;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            std::int64_t guess = last[i];
            if (earlier != nullptr && columns[i].predict == Predict::linear)
                guess += (guess - earlier[i]) * baselines.age / baselines.gap;
            const std::int32_t miss =
                code_signed(coder, probabilities[i], static_cast<std::int32_t>(row[i] - guess));
            if constexpr (!Coder::knows_values) row[i] = static_cast<std::int32_t>(guess + miss);
        }
    }
}

}  // namespace

MemberRows::MemberRows(const Rows& all, std::uint32_t span) {
    for (std::size_t place = 0; place < all.numbers.size(); ++place) {
        const std::uint32_t n = all.numbers[place] % span;
        members |= Members{1} << n;
        rows[n] = all[place].data();
    }
}

Bytes pack_rows(const KindTable& table, const MemberRows& now, const MemberBaselines& baselines) {
    RangeEncoder encoder;
    code_members(encoder, table.group_span, baselines.last.members, now.members);
    code_rows(encoder, table, now.members, baselines, [&](int n) { return now.rows[n]; });
    return encoder.finish();
}

Rows unpack_rows(ByteView bytes, const KindTable& table, std::uint32_t group_index,
                 const MemberBaselines& baselines) {
    RangeDecoder decoder(bytes);
    const Members members = code_members(decoder, table.group_span, baselines.last.members, 0);
    Rows result{table.columns.size()};
    result.numbers.reserve(std::popcount(members));
    result.values.reserve(std::popcount(members) * result.width);
    code_rows(decoder, table, members, baselines,
              [&](int n) { return result.add(group_index * table.group_span + n).data(); });
    return result;
}

}  // namespace rubble
