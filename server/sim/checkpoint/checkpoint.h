#pragma once

#include <memory>
#include <utility>

#include "common/core/bytes.h"
#include "common/world/world.h"

// A checkpoint has two parts. The world is what players would miss: ground, bodies, characters, attributes
// and rubble.state. It is plain data in FlatBuffers tables, from which any later build can make the match
// again, under any rules. The caches are whatever else decides the next tick's bits: Box2D's contacts and
// tree, the pile's impulses, lag trails and Lua's variables. They are a copy of this revision's memory, and
// no other reads them.
namespace rubble {

enum class Restore : std::uint8_t {
    /// The match goes on to the hashes of one that never stopped. The setup and the revision must be the
    /// same.
    exact,
    /// The world goes on under a setup whose rules, settings, weapons and kinds may differ. on_load is
    /// called.
    world,

};

struct SavedMatch;
class GroundCopy;

/// A match's state between two ticks. It never changes, and outlives the match, so any thread may use it.
class Checkpoint {
public:
    Checkpoint(std::shared_ptr<const SavedMatch> match, std::shared_ptr<const GroundCopy> ground)
        : match_(std::move(match)), ground_(std::move(ground)) {}

    /// Whether it has the caches, and so allows Restore::exact.
    bool is_exact() const;
    /// A buffer of schema/checkpoint.fbs. Equal states give equal bytes.
    Bytes encode() const;
    /// Builds the match's World again, which on a large level is too slow for a tick.
    World world() const;

private:
    std::shared_ptr<const SavedMatch> match_;
    std::shared_ptr<const GroundCopy> ground_;
};

}  // namespace rubble
