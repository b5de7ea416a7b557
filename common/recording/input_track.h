#pragma once

#include <span>
#include <vector>

#include "common/world/command.h"
#include "common/world/tick_hashes.h"

namespace rubble {

/// One tick of the input track.
struct InputTick {
    /// Those of the step that led to it.
    std::vector<Command> commands;
    /// The file keeps every bit only at a segment's last tick, and the lowest eight elsewhere.
    TickHashes hashes;
    std::uint64_t known_bits = UINT64_MAX;
    /// A later build wrote a command, or a field of one, that this build has left out.
    bool is_partial = false;
};

/// The content of a segment's inputs block, for at least one tick.
Bytes encode_inputs(std::span<const InputTick> ticks);

/// Throws InputError.
std::vector<InputTick> decode_inputs(ByteView content, Tick tick_count, bool is_v1 = false);

/// The subsystems whose hashes differ, as far as both ticks know.
std::vector<std::string_view> differing_subsystems(const InputTick& a, const InputTick& b);

}  // namespace rubble
