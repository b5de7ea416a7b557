#include "server/replication/group_history.h"

#include <algorithm>

namespace rubble {
namespace {

/// Past this many blocks encoded in a tick, clients make do with the encodings that there are.
constexpr std::size_t block_encoding_budget = 20'000;

Sample sample_in_track(const GroupHistory::Track& track, Tick tick) {
    const auto later = std::partition_point(track.versions.begin(), track.versions.end(),
                                            [&](const Sample& version) { return version.tick <= tick; });
    return {tick, std::prev(later)->bodies};
}

}  // namespace

void GroupHistory::record(const View& view) {
    tick_ = view.tick;
    blocks_encoded_ = 0;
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

BaselineAges GroupHistory::choose_baselines(GroupKey key, const Track& track, const HeldTicks& held) const {
    constexpr std::size_t enough_for_a_line = 2;
    const BaselineAges best = held.baselines(tick_, track.known_since(), is_debris(key.kind) ? max_baselines : enough_for_a_line);
    if (!is_debris(key.kind) || best[0] == 0) return best;
    const bool thrifty = blocks_encoded_ > block_encoding_budget;
    for (const auto& [how, bytes] : track.encodings) {
        const BaselineAges& ages = how.second;
        const auto is_held = [&](Tick age) { return age == 0 || held.has(tick_ - age); };
        // Older baselines matter far less than the newest does.
        const bool will_do = thrifty ? ages[1] != 0 : ages[0] == best[0] && ages[enough_for_a_line] != 0;
        if (will_do && std::ranges::all_of(ages, is_held)) return ages;
    }
    // Fewer baselines are more likely to serve the next client too.
    return thrifty ? held.baselines(tick_, track.known_since(), enough_for_a_line) : best;
}

GroupRecord GroupHistory::encode(Encoding encoding, GroupKey key, const HeldTicks& held) {
    const auto found = tracks_.find(key);
    Track& track = found == tracks_.end() ? gone_ : found->second;
    const bool has_baselines = encoding == Encoding::packed && found != tracks_.end();
    const BaselineAges ages = has_baselines ? choose_baselines(key, track, held) : BaselineAges();
    const auto [entry, fresh] = track.encodings.try_emplace({encoding, ages});
    if (fresh) {
        std::vector<Sample> baselines;
        for (const Tick age : ages) {
            if (age != 0) baselines.push_back(sample_in_track(track, tick_ - age));
        }
        entry->second = codec_.encode(encoding, key, sample_in_track(track, tick_), baselines);
        ++encodings_made_;
        for (const BurstView& burst : track.versions.back().bodies->bursts) blocks_encoded_ += burst.blocks.size();
    }
    return {key, ages, entry->second};
}

}  // namespace rubble
