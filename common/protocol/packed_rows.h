#pragma once

#include <array>
#include <bit>
#include <optional>

#include "common/protocol/groups.h"
#include "common/protocol/range_coder.h"
#include "common/protocol/rows.h"

// The packed encoding of every kind but debris. A group begins with which members it has. Each member's row
// is then one bit if it equals its baseline, or else each field's difference from a prediction: the
// baseline's value, carried on in a straight line for a `linear` field. A new member is predicted from the
// row before it.
namespace rubble {

/// Bit n is set if a group has its nth possible member.
using Members = std::uint64_t;

/// Who is in a group: whether that differs from the baseline, and if so a bit for each possible member.
template <typename Coder>
Members code_members(Coder& coder, std::uint32_t span, Members before, Members members) {
    Probability unchanged = 3968;
    if (before != 0 && !coder.bit(unchanged, members != before)) return before;
    // By whether it was there in the baseline, and whether the one before it is there now.
    std::array<Probability, 4> absent{3840, 256, 2048, 256};
    Members result = 0;
    bool present = false;
    for (std::uint32_t n = 0; n < span; ++n) {
        present = coder.bit(absent[(before >> n & 1) * 2 + (present ? 1 : 0)], (members >> n & 1) != 0);
        result |= Members{present ? 1U : 0U} << n;
    }
    return result;
}

/// The place of member `n` in the list of a group's bodies, if it is there.
constexpr std::optional<std::size_t> place_among(Members members, std::uint32_t n) {
    if ((members >> n & 1) == 0) return std::nullopt;
    return std::popcount(members & ((Members{1} << n) - 1));
}

/// A group's rows, wherever they lie. A server so picks each client's from those that all clients share.
struct MemberRows {
    MemberRows() = default;
    /// It points into them.
    MemberRows(const Rows& all, std::uint32_t span);

    Members members = 0;
    /// By member. Only those of `members` are set.
    std::array<const std::int32_t*, 64> rows;
};

/// A group's two newest baselines. One that is missing has no members.
struct MemberBaselines {
    MemberRows last;
    MemberRows earlier;
    /// The ticks from `earlier` to `last`, and from there to now.
    std::int64_t gap = 1;
    std::int64_t age = 0;
};

/// The same, with rows of their own.
struct RowBaselines {
    Rows last;
    Rows earlier;
    std::int64_t gap = 1;
    std::int64_t age = 0;

    MemberBaselines by_member(std::uint32_t span) const { return {{last, span}, {earlier, span}, gap, age}; }
};

Bytes pack_rows(const KindTable& table, const MemberRows& now, const MemberBaselines& baselines);

/// How the bits are read never depends on a baseline's values, so a decoder need not keep the columns that it
/// does not know.
Rows unpack_rows(ByteView bytes, const KindTable& table, std::uint32_t group_index,
                 const MemberBaselines& baselines);

}  // namespace rubble
