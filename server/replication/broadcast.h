#pragma once

#include <array>
#include <deque>
#include <map>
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
    const CueTable& previous_cues() const { return previous_cues_; }
    /// The records that take a client from those of `held` that it may see to the present ones.
    Bytes cues_since(const CueTable& held, const std::string& name) const;
    /// A player's area of interest is about their character, or where the rules have put their camera,
    /// whatever `focus` they claim.
    Interest interest_of(const std::string& name, std::optional<Pixel> focus) const;
    /// Those of the last publish() that this client is told.
    std::vector<Event> events_for(const std::string& name, const std::optional<InterestArea>& area) const;
    /// Whether there is a player of this name, or was at the publish() before.
    bool knows_player(const std::string& name) const;
    const World& world() const { return *world_; }
    GroupHistory& history() { return history_; }
    bool has_concluded() const { return final_.has_value(); }

    const Ground& ground(bool packs_paint);
    Ground some_ground(const std::vector<std::uint32_t>& chunks, bool packs_paint);
    /// Both are null if nothing has changed.
    SharedBytes update_for(const std::string& name, Encoding encoding,
                           const std::optional<InterestArea>& area = {});
    SharedBytes attribute_update_for(const std::string& name, Encoding encoding);
    /// Once it has concluded.
    SharedBytes final_message_for(const std::string& name, Encoding encoding);

    /// The edits after the first `held`, or none if they are too many or too long for a snapshot.
    std::vector<Edit> edits_after(std::uint32_t held) const;

private:
    using Encoded = std::array<SharedBytes, encoding_count>;

    /// Where the rules have a camera.
    struct DirectedCamera {
        /// It is remembered for a moment after `placed_at`, since a client's picture is behind, and must show
        /// how the shot that it followed ended.
        std::optional<Pixel> centre;
        Tick placed_at = 0;
        float zoom = 1;
    };

    void follow_cameras(const View& view, const World& world);

    LevelId level_id_ = 0;
    SharedBytes level_offer_;
    NetworkSettings network_;
    GroupHistory history_;
    /// Each character's slot by its name, and its place by its slot.
    std::unordered_map<std::string, Slot> slots_;
    std::array<Pixel, max_characters> places_{};
    const World* world_ = nullptr;
    View status_;
    View previous_status_;
    AttributeState attributes_;
    AttributeState previous_attributes_;
    AttributeDelta attribute_delta_;
    CueTable cues_;
    CueTable previous_cues_;
    /// Both by the viewer's name, which is empty for everyone's.
    std::map<std::string, Bytes> cue_changes_;
    std::map<std::string, DirectedCamera> cameras_;

    std::vector<Edit> edits_;
    std::vector<Event> events_;
    std::deque<Edit> newest_edits_;
    Tick next_checksum_ = 0;

    std::optional<Update> update_;
    /// Whether update_ has anything besides events.
    bool has_state_changes_ = false;
    /// update_ as it is encoded with every event that is not private, and with no events.
    Encoded public_update_;
    Encoded eventless_update_;
    Encoded public_attribute_update_;
    /// With its paint plain, and packed.
    std::array<std::optional<Ground>, 2> grounds_;
    PaintPacker paint_packer_;
    std::optional<Final> final_;
    Encoded final_message_;
};

}  // namespace rubble
