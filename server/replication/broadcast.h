#pragma once

#include <array>
#include <deque>
#include <memory>
#include <span>

#include "common/protocol/server_messages.h"
#include "server/replication/group_history.h"

namespace rubble {

using SharedBytes = std::shared_ptr<const Bytes>;

/// What all the clients of one match are told. Each message is encoded once, when it is first asked for.
class Broadcast {
public:
    explicit Broadcast(const MatchSetup& setup);

    /// Gathers what a step did, for the next publish().
    void collect(std::span<const Edit> edits, std::span<const Event> events);
    /// Everything below then speaks of this tick, and must be used before the world changes again.
    void publish(const View& view, const World& world);
    /// After the last publish().
    void conclude(const View& view, std::uint64_t hash) { final_ = Final{view, hash}; }

    LevelId level_id() const { return level_id_; }
    const SharedBytes& level_offer() const { return level_offer_; }
    const View& status() const { return status_; }
    const World& world() const { return *world_; }
    GroupHistory& history() { return history_; }

    const SharedBytes& ground();
    /// Null if there is no news.
    SharedBytes update_for(const std::string& player, Encoding encoding);
    /// Null while the match goes on.
    SharedBytes final_message(Encoding encoding);

    /// The edits after the first `held`, or none if they are too many for a snapshot.
    std::vector<Edit> edits_after(std::uint32_t held) const;

private:
    /// By encoding.
    using Encoded = std::array<SharedBytes, 2>;

    LevelId level_id_ = 0;
    SharedBytes level_offer_;
    GroupHistory history_;
    const World* world_ = nullptr;
    View status_;

    std::vector<Edit> edits_;
    std::vector<Event> events_;
    std::deque<Edit> newest_edits_;
    Tick next_checksum_ = 0;

    std::optional<Update> update_;
    Encoded public_update_;
    SharedBytes ground_;
    std::optional<Final> final_;
    Encoded final_message_;
};

}  // namespace rubble
