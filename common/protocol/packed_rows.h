#pragma once

#include "common/protocol/groups.h"
#include "common/protocol/range_coder.h"
#include "common/protocol/rows.h"

// The packed encoding of every kind but debris: each value is sent as its difference from a prediction.
namespace rubble {

/// A group as both ends hold it. Either may have no rows.
struct RowBaselines {
    Rows last;
    Rows earlier;
    /// The ticks from `earlier` to `last`, and from there to now.
    std::int64_t gap = 1;
    std::int64_t age = 0;
};

/// Returns the rows that were written or read, for a RangeEncoder or a RangeDecoder. How the bits are read
/// never depends on a baseline's values, so a decoder need not keep the columns that it does not know.
template <typename Coder>
Rows code_rows(Coder& coder, const KindTable& table, std::uint32_t group_index, const Rows& now,
               const RowBaselines& baselines);

}  // namespace rubble
