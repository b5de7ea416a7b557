#pragma once

#include <span>
#include <vector>

#include "server/replication/temporal_layers.h"

namespace rubble {

/// Every group's recent past, and this tick's encodings of it. All of a match's clients share one, so a group
/// is encoded once for each set of baselines, however many clients hold that set.
class GroupHistory {
public:
    /// The members in sight: now, and in each of the two baselines that entities are coded against.
    using Seen = std::array<Members, 3>;
    struct Encoded {
        Encoding encoding;
        BaselineAges ages{};
        Seen seen{};
        Bytes bytes;
    };
    struct Version : Sample {
        /// Made when first needed: every member's row, and those that are sent of members out of sight.
        std::unique_ptr<const Rows> rows;
        std::shared_ptr<const Rows> unseen_rows;
    };
    struct Track {
        GroupKey key;
        /// For the TemporalLayers.
        std::uint32_t phase = 0;
        Pixel centre;
        std::size_t blocks = 0;
        /// Each from the tick at which it first looked so. They reach back max_baseline_age ticks.
        std::vector<Version> versions;
        std::vector<Encoded> encodings;
        /// Kept only if record() is given the world.
        GroupPlaces places;
        /// The last that were made. They seldom change, so versions share them.
        std::shared_ptr<const Rows> unseen_rows;

        Tick changed_at() const { return versions.back().tick; }
        Tick known_since() const { return versions.front().tick; }
    };

    explicit GroupHistory(const MatchSetup& setup);

    /// With the world, it also notes where each member is, for an InterestArea.
    void record(const View& view, const World* world = nullptr);

    Tick tick() const { return tick_; }
    /// The groups that have bodies now, by key.
    std::span<Track> tracks() { return tracks_; }

    const TemporalLayers::Layer& layer_of(const Track& track) const { return layers_.at(track.phase); }
    /// Whether so much debris is being sent that clients cannot each have encodings of their own.
    bool is_crowded() const { return tick_ < crowded_until_; }

    /// Against baselines that are among `held`. The bytes last until the next record().
    GroupRecord encode(Encoding encoding, Track& track, const GroupBaselines& client,
                       const RecentTicks& held);
    GroupRecord encode_gone(Encoding encoding, GroupKey key);

    /// How many times the codec has run.
    std::uint64_t encodings_made() const { return encodings_made_; }

private:
    BaselineAges choose_baselines(Encoding encoding, const Track& track, const RecentTicks& held,
                                  Tick relevant_since) const;
    void gather_rows(Track& track, Tick age, Members seen, MemberRows& rows) const;
    Bytes encode_entities(Encoding encoding, Track& track, BaselineAges ages, const Seen& seen);
    Bytes encode_burst(Encoding encoding, Track& track, BaselineAges ages);
    ByteView encoded(Encoding encoding, Track& track, BaselineAges ages, const Seen& seen);

    GroupCodec codec_;
    TemporalLayers layers_;

    Tick tick_ = 0;
    std::vector<Track> tracks_;
    /// Being gone is encoded alike for every group.
    Track gone_;
    /// Scratch space for record().
    std::vector<Track> old_tracks_;
    std::uint64_t encodings_made_ = 0;
    std::uint32_t tracks_made_ = 0;
    /// Both since the last record(). A block counts as served for each client that it goes to.
    std::size_t blocks_encoded_ = 0;
    std::size_t blocks_served_ = 0;
    Tick crowded_until_ = 0;
};

}  // namespace rubble
