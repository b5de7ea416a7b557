#include "server/replication/group_history.h"

#include <algorithm>

namespace rubble {
namespace {

Sample sample_in_track(const GroupHistory::Track& track, Tick tick) {
    const auto later = std::partition_point(track.versions.begin(), track.versions.end(),
                                            [&](const Sample& version) { return version.tick <= tick; });
    return {tick, std::prev(later)->bodies};
}

}  // namespace

void GroupHistory::record(const View& view) {
    tick_ = view.tick;
    std::map<GroupKey, View> groups = split_into_groups(view);
    std::erase_if(tracks_, [&](const auto& entry) { return !groups.contains(entry.first); });
    for (auto& [key, bodies] : groups) {
        Track& track = tracks_[key];
        track.encodings.clear();
        if (track.versions.empty() || *track.versions.back().bodies != bodies) {
            track.centre = centre_of_bodies(bodies);
            track.versions.push_back({tick_, std::make_shared<const View>(std::move(bodies))});
        }
        while (track.versions.size() > 1 && track.versions[1].tick + max_baseline_age <= tick_) {
            track.versions.pop_front();
        }
    }
}

GroupRecord GroupHistory::encode(Encoding encoding, GroupKey key, BaselineAges ages) {
    const auto found = tracks_.find(key);
    Track& track = found == tracks_.end() ? gone_ : found->second;
    const auto [entry, fresh] = track.encodings.try_emplace({encoding, ages});
    if (fresh) {
        std::vector<Sample> baselines;
        for (const Tick age : ages) {
            if (age != 0) baselines.push_back(sample_in_track(track, tick_ - age));
        }
        entry->second = codec_.encode(encoding, key, sample_in_track(track, tick_), baselines);
        ++encodings_made_;
    }
    return {key, ages, entry->second};
}

}  // namespace rubble
