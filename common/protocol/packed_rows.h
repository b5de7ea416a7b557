#pragma once

#include "common/protocol/group_codec.h"
#include "common/protocol/range_coder.h"

// The packed encoding of characters, seesaws, projectiles and props: each body is a row of whole numbers,
// and each number is sent as its difference from a prediction.
namespace rubble {

/// Returns the bodies that were written or read. For a RangeEncoder or a RangeDecoder.
template <typename Coder>
View code_rows(Coder& coder, GroupKey key, Tick tick, const View& bodies, Baselines baselines);

}  // namespace rubble
