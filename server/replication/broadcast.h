#pragma once

#include <array>
#include <deque>
#include <memory>
#include <span>
#include <unordered_map>

#include "common/protocol/server_messages.h"
#include "common/world/limits.h"
#include "server/replication/attribute_feed.h"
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
    /// The status as it was before the last publish(), and the attributes too.
    const View& previous_status() const { return previous_status_; }
    const AttributeState& attributes() const { return attributes_; }
    const AttributeState& previous_attributes() const { return previous_attributes_; }
    /// A player's sight is about their character, whatever `focus` they claim.
    Interest interest_of(const std::string& name, std::optional<Pixel> focus) const;
    /// Those of the last publish() that this client is told.
    std::vector<Event> events_for(const std::string& name, const std::optional<Sight>& sight) const;
    const World& world() const { return *world_; }
    GroupHistory& history() { return history_; }
    /// Whether a client of protocol 1 can no longer follow this match.
    bool needs_protocol_2() const { return needs_protocol_2_; }
    bool has_concluded() const { return final_.has_value(); }

    const Ground& ground();
    /// Both are null if there is no news.
    SharedBytes update_for(const std::string& name, WireFormat format,
                           const std::optional<Sight>& sight = {});
    SharedBytes attribute_update_for(const std::string& name, WireFormat format);
    /// Once it has concluded.
    SharedBytes final_message_for(const std::string& name, WireFormat format);

    /// The edits after the first `held`, or none if they are too many or too long for a snapshot.
    std::vector<Edit> edits_after(std::uint32_t held) const;

private:
    using Encoded = std::array<SharedBytes, WireFormat::count>;

    LevelId level_id_ = 0;
    SharedBytes level_offer_;
    NetworkSettings network_;
    GroupHistory history_;
    /// Each character's slot by its name, and its place by its slot.
    std::unordered_map<std::string, Slot> slots_;
    std::array<Pixel, max_characters> places_{};
    const World* world_ = nullptr;
    bool needs_protocol_2_;
    View status_;
    View previous_status_;
    AttributeState attributes_;
    AttributeState previous_attributes_;
    AttributeNews attribute_news_;

    std::vector<Edit> edits_;
    std::vector<Event> events_;
    std::deque<Edit> newest_edits_;
    Tick next_checksum_ = 0;

    std::optional<Update> update_;
    /// Whether it has anything besides events.
    bool has_state_news_ = false;
    /// With every event that is not private, and with none.
    Encoded public_update_;
    Encoded eventless_update_;
    Encoded public_attribute_update_;
    std::optional<Ground> ground_;
    std::optional<Final> final_;
    Encoded final_message_;
};

}  // namespace rubble
