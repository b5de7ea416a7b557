#pragma once

#include <deque>
#include <map>

#include "common/protocol/snapshot.h"

namespace rubble {

/// The recent samples of every group: baselines for what comes next, and the ends to interpolate between.
class BodyStore {
public:
    explicit BodyStore(const MatchSetup& setup, Layout layout = Layout::current());

    /// Returns false if it lacks a baseline that the server counts on. Debris may come against one that is
    /// still on its way, or lost, and then waits for it. Throws InputError.
    bool add(const Snapshot& snapshot);

    /// Moves the picture on to a time in ticks, and forgets what neither it nor the server can need.
    void show(double time);
    /// The bodies at that time. Characters have no names, and go by slot.
    View shown(bool with_debris = true) const;
    Pose shown_seesaw(std::size_t index) const;
    /// Of a seesaw, a prop or a piece, if the picture has it.
    std::optional<Pose> shown_pose(EntityId id) const;

    /// The newest seesaws, props and pieces.
    View newest_obstacles() const;
    /// Null if the group is not known.
    const Sample* newest(GroupKey key) const;
    std::vector<const Sample*> newest_of(GroupKind kind) const;

    const ViewChecker& checker() const { return codec_.checker(); }

private:
    struct Track {
        /// By rising tick.
        std::deque<Sample> samples;
        double shown_time = 0;

        const Sample* at(Tick tick) const;
        void forget_before(Tick tick);
        View shown() const;
    };

    /// A packed record of debris.
    struct Waiting {
        BaselineAges ages;
        Bytes bytes;
    };

    /// False if a baseline is missing.
    bool add(Tick tick, Encoding encoding, const GroupRecord& group);
    void retry_waiting(GroupKey key);

    GroupCodec codec_;
    /// The seesaws as the level has them, until their groups come.
    View at_rest_;
    double snapshot_ticks_;
    Tick newest_tick_ = 0;
    std::map<GroupKey, Track> tracks_;
    std::map<std::pair<GroupKey, Tick>, Waiting> waiting_;
};

}  // namespace rubble
