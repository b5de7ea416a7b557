#pragma once

#include <span>
#include <vector>

#include "common/core/bytes.h"
#include "common/protocol/encoding.h"
#include "common/protocol/groups.h"
#include "common/protocol/layout.h"
#include "common/protocol/packed_rows.h"
#include "common/protocol/view_checker.h"

// How a group of bodies becomes bytes.
//
// The plain encoding is a FlatBuffers View. The packed one is delta compression against baselines: earlier
// samples of the same group that the client holds. Both ends predict each value from the baselines
// in whole numbers, so they agree exactly, and only the error of that prediction is sent, through an adaptive
// range coder (range_coder.h). Entities are coded as rows of fields (packed_rows.h). Debris, which is most of
// a busy snapshot, has a model of its own that knows about gravity (packed_blocks.h).
//
// Each group starts a new coder from fixed probabilities. That costs a few bytes, and in return a datagram
// decodes whichever others were lost, and clients that hold the same baselines can be sent the same bytes.
namespace rubble {

inline constexpr std::size_t max_baselines = 5;
inline constexpr Tick max_baseline_age = 48;
/// For this long a client keeps a record whose baseline has yet to come.
inline constexpr Tick max_record_wait_ticks = 2 * max_baseline_age;

/// Earlier samples of a group that both ends hold, the newest first. Each has bodies.
using Baselines = std::span<const Sample>;

/// One group to bytes and back, for one match. The plain encoding ignores baselines.
class GroupCodec {
public:
    explicit GroupCodec(const MatchSetup& setup, Layout layout = Layout::current());

    /// Whether both the layout and this build have the kind. No other may be encoded or decoded.
    bool knows(GroupKind kind) const { return is_debris(kind) || layout_.find(kind) != nullptr; }

    Bytes encode_burst(Encoding encoding, GroupKey key, const Sample& sample, Baselines baselines) const;

    /// Any other kind is encoded from its rows, which a server makes once and then filters for each client.
    Rows rows_of(GroupKind kind, const View& bodies) const;
    RowBaselines rows_of(GroupKind kind, Tick tick, Baselines baselines) const;
    Bytes encode_entities(Encoding encoding, GroupKey key, const MemberRows& rows,
                          const MemberBaselines& baselines) const;

    /// Returns bodies that belong to the group and fit the level. Throws InputError.
    View decode(Encoding encoding, GroupKey key, Tick tick, Baselines baselines, ByteView bytes) const;

    const ViewChecker& checker() const { return checker_; }

private:
    template <typename Coder>
    View code_burst(Coder& coder, GroupKey key, Tick tick, const View& bodies, Baselines baselines) const;
    void check(GroupKey key, const View& bodies) const;

    Layout layout_;
    ViewChecker checker_;
    std::size_t seesaw_count_;
    std::vector<std::int64_t> block_gravities_;
};

}  // namespace rubble
