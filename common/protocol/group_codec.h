#pragma once

#include <span>
#include <vector>

#include "common/core/bytes.h"
#include "common/protocol/encoding.h"
#include "common/protocol/groups.h"
#include "common/protocol/layout.h"
#include "common/protocol/packed_rows.h"
#include "common/protocol/view_checker.h"

namespace rubble {

inline constexpr std::size_t max_baselines = 5;
inline constexpr Tick max_baseline_age = 48;

/// Earlier samples of a group that both ends hold, the newest first. Each has bodies.
using Baselines = std::span<const Sample>;

/// One group to bytes and back, for one match. The plain encoding ignores baselines.
class GroupCodec {
public:
    explicit GroupCodec(const MatchSetup& setup, Layout layout = Layout::current());

    /// Whether both the layout and this build have the kind. No other may be encoded or decoded.
    bool knows(GroupKind kind) const { return is_debris(kind) || layout_.find(kind) != nullptr; }

    Bytes encode(Encoding encoding, GroupKey key, const Sample& sample, Baselines baselines) const;
    /// The packed encoding of any kind but debris in two steps, so that a group's rows can be used again.
    Rows rows_of(GroupKind kind, const View& bodies) const;
    Bytes pack(GroupKey key, const Rows& now, const RowBaselines& baselines) const;

    /// Returns bodies that belong to the group and fit the level. Throws InputError.
    View decode(Encoding encoding, GroupKey key, Tick tick, Baselines baselines, ByteView bytes) const;

    const ViewChecker& checker() const { return checker_; }

private:
    template <typename Coder>
    View code(Coder& coder, GroupKey key, Tick tick, const View& bodies, Baselines baselines) const;
    void check(GroupKey key, const View& bodies) const;

    Layout layout_;
    ViewChecker checker_;
    std::size_t seesaw_count_;
    std::vector<std::int64_t> block_gravities_;
};

}  // namespace rubble
