#pragma once

#include <deque>
#include <map>
#include <span>
#include <utility>

#include "common/protocol/server_messages.h"
#include "common/world/match_setup.h"
#include "common/world/world.h"

namespace rubble {

/// Carves that the server has yet to confirm, laid over a world so that they can be lifted off again.
class CarveOverlay {
public:
    /// Returns a rectangle that holds all that changed.
    Rect lay(const Edit& carve, World& world);
    /// The world must have had no other change since the first was laid.
    void lift(World& world);

private:
    std::map<std::size_t, Chunk> covered_;
};

/// A client's terrain and tiles, twice: with every edit that has come, for prediction, and with those that
/// the picture has reached, for drawing.
class GroundReplica {
public:
    /// Throws InputError.
    GroundReplica(const MatchSetup& setup, const Ground& ground, std::uint32_t edit_count);

    /// Applies those that are new of the edits that end at number `last`. Returns false, and applies none, if
    /// some before them have not come.
    bool add(std::span<const Edit> edits, std::uint32_t last);
    /// False if the world had another checksum after that many edits.
    bool agrees(std::uint32_t edit_count, std::uint64_t checksum) const;
    /// Throws InputError.
    void repair(const Ground& ground);
    /// Takes the whole state after that many edits, in place of the edits. Throws InputError.
    void skip_to(const Ground& ground, std::uint32_t edit_count);

    void apply_up_to(std::uint32_t edit_count);
    /// Lays the player's unconfirmed carves over shown(), in place of the last call's.
    void show_predicted(std::vector<Edit> carves);
    /// For a prediction to lay carves over. They must be lifted before any other call.
    World& borrow_latest() { return latest_; }

    std::uint32_t edit_count() const { return edit_count_; }
    const World& latest() const { return latest_; }
    const World& shown() const { return shown_; }
    std::vector<Rect> take_changes() { return std::exchange(changes_, {}); }

private:
    void apply_next();
    void lay_predicted();
    void note_change(Rect rect);

    World latest_;
    World shown_;
    std::uint32_t edit_count_;
    std::deque<Edit> unapplied_;
    /// Before each of the newest edits, since snapshots bring edits sooner than checksums come.
    std::deque<std::uint64_t> past_checksums_;
    std::vector<Rect> changes_;
    std::vector<Edit> predicted_;
    std::vector<Rect> predicted_rects_;
    CarveOverlay overlay_;
    bool is_overlaid_ = false;
};

}  // namespace rubble
