#include "server/replication/group_history.h"

#include <algorithm>

namespace rubble {
namespace {

/// Past this many blocks encoded in a tick, debris keeps to the baselines of its temporal layer.
constexpr std::size_t block_encoding_budget = 5'000;
/// Past this many, a client that no encoding suits is sent the one without baselines, which suits all.
constexpr std::size_t block_encoding_limit = 8'000;
constexpr std::size_t blocks_served_in_a_crowd = 2 * block_encoding_budget;
constexpr std::size_t entity_baselines = 2;
/// Neighbours of one phase have the same ages, which their records then need not repeat.
constexpr std::uint32_t groups_per_phase = 4;

GroupHistory::Version& version_at(GroupHistory::Track& track, Tick tick) {
    // From the newest, since baselines are seldom old.
    return *std::find_if(track.versions.rbegin(), track.versions.rend(),
                         [&](const Sample& version) { return version.tick <= tick; });
}

}  // namespace

GroupHistory::GroupHistory(const MatchSetup& setup)
    : codec_(setup), layers_(setup.settings.network.snapshot_rate) {
    gone_.versions.push_back({{0, std::make_shared<const View>()}});
}

void GroupHistory::record(const View& view, const World* world) {
    tick_ = view.tick;
    layers_.advance(tick_);
    if (blocks_served_ > blocks_served_in_a_crowd) crowded_until_ = tick_ + ticks_per_second;
    blocks_encoded_ = blocks_served_ = 0;
    old_tracks_.swap(tracks_);
    auto old = old_tracks_.begin();
    for_each_group(view, [&](GroupKey key, const View& bodies) {
        while (old != old_tracks_.end() && old->key < key) ++old;
        const bool is_known = old != old_tracks_.end() && old->key == key;
        Track& track = is_known ? tracks_.emplace_back(std::move(*old))
                                : tracks_.emplace_back(Track{key, tracks_made_++ / groups_per_phase});
        track.encodings.clear();
        if (track.versions.empty() || *track.versions.back().bodies != bodies) {
            track.centre = centre_of_bodies(bodies);
            track.blocks = bodies.bursts.empty() ? 0 : bodies.bursts[0].blocks.size();
            const View* before = track.versions.empty() ? nullptr : track.versions.back().bodies.get();
            if (world != nullptr) track.places.update(key, before, bodies, tick_, *world);
            track.versions.push_back({{tick_, std::make_shared<const View>(bodies)}});
        }
        while (track.versions.size() > 1 && track.versions[1].tick + max_baseline_age <= tick_) {
            track.versions.erase(track.versions.begin());
        }
    });
    old_tracks_.clear();
}

// Entities are cheap to encode, so each client gets its own newest two baselines. Debris is not, so a client
// takes an encoding that was made for another if it holds those baselines too. The more blocks a tick has
// encoded, the less particular it is: first it keeps to its layer's baselines, then it takes any encoding
// that it can decode, and at last one with no baselines.
BaselineAges GroupHistory::choose_baselines(Encoding encoding, const Track& track, const RecentTicks& held,
                                            Tick relevant_since) const {
    const Tick known_since = std::max(track.known_since(), relevant_since);
    if (!is_debris(track.key.kind)) return held.baselines(tick_, known_since, entity_baselines);
    const bool is_thrifty = blocks_encoded_ > block_encoding_budget;
    const bool is_spent = blocks_encoded_ > block_encoding_limit && !track.encodings.empty();
    const BaselineAges wanted =
        (is_thrifty ? held.among(layer_of(track).forebears) : held).baselines(tick_, known_since);
    const auto is_held = [&](Tick age) {
        return age == 0 || (held.has(tick_ - age) && tick_ - age >= known_since);
    };
    const Encoded* best = nullptr;
    for (const Encoded& other : track.encodings) {
        if (other.encoding != encoding) continue;
        if (other.ages == wanted) return wanted;
        // Older baselines matter far less than the newest does.
        const bool will_do = is_spent || wanted[0] == 0 || (other.ages[0] <= wanted[0] && other.ages[2] != 0);
        const bool is_smaller = best == nullptr || other.bytes.size() < best->bytes.size();
        if (will_do && is_smaller && std::ranges::all_of(other.ages, is_held)) best = &other;
    }
    if (best != nullptr) return best->ages;
    return is_spent ? BaselineAges() : wanted;
}

void GroupHistory::gather_rows(Track& track, Tick age, Members seen, MemberRows& rows) const {
    Version& version = version_at(track, tick_ - age);
    const GroupKind kind = track.key.kind;
    if (!version.rows) version.rows = std::make_unique<const Rows>(codec_.rows_of(kind, *version.bodies));
    if (seen != all_members && !version.unseen_rows) {
        Rows unseen = codec_.rows_of(kind, unseen_part(*version.bodies));
        if (!track.unseen_rows || *track.unseen_rows != unseen)
            track.unseen_rows = std::make_shared<const Rows>(std::move(unseen));
        version.unseen_rows = track.unseen_rows;
    }
    const std::uint32_t span = group_span(kind);
    for (std::size_t place = 0; place < version.rows->numbers.size(); ++place) {
        const std::uint32_t n = version.rows->numbers[place] % span;
        const Rows& source = (seen >> n & 1) != 0 ? *version.rows : *version.unseen_rows;
        if (source.numbers.empty()) continue;
        rows.members |= Members{1} << n;
        rows.rows[n] = source[place].data();
    }
}

Bytes GroupHistory::encode_entities(Encoding encoding, Track& track, BaselineAges ages, const Seen& seen) {
    MemberRows now;
    MemberBaselines before;
    gather_rows(track, 0, seen[0], now);
    if (ages[0] != 0) gather_rows(track, ages[0], seen[1], before.last);
    if (ages[1] != 0) {
        gather_rows(track, ages[1], seen[2], before.earlier);
        before.gap = ages[1] - ages[0];
        before.age = ages[0];
    }
    return codec_.encode_entities(encoding, track.key, now, before);
}

Bytes GroupHistory::encode_burst(Encoding encoding, Track& track, BaselineAges ages) {
    const auto sample_of = [&](Tick age) {
        return Sample{tick_ - age, version_at(track, tick_ - age).bodies};
    };
    std::vector<Sample> baselines;
    baselines.reserve(max_baselines);
    for (const Tick age : ages) {
        if (age != 0) baselines.push_back(sample_of(age));
    }
    blocks_encoded_ += track.blocks;
    return codec_.encode_burst(encoding, track.key, sample_of(0), baselines);
}

ByteView GroupHistory::encoded(Encoding encoding, Track& track, BaselineAges ages, const Seen& seen) {
    for (const Encoded& made : track.encodings) {
        if (made.encoding == encoding && made.ages == ages && made.seen == seen) return made.bytes;
    }
    track.encodings.push_back({encoding, ages, seen,
                               is_debris(track.key.kind) ? encode_burst(encoding, track, ages)
                                                         : encode_entities(encoding, track, ages, seen)});
    ++encodings_made_;
    return track.encodings.back().bytes;
}

GroupRecord GroupHistory::encode(Encoding encoding, Track& track, const GroupBaselines& client,
                                 const RecentTicks& held) {
    const BaselineAges ages = encoding == Encoding::packed
                                  ? choose_baselines(encoding, track, held, client.relevant_since)
                                  : BaselineAges();
    blocks_served_ += track.blocks;
    const Seen seen{client.seen_at(tick_), client.seen_at(tick_ - ages[0]), client.seen_at(tick_ - ages[1])};
    return {track.key, ages, encoded(encoding, track, ages, seen)};
}

GroupRecord GroupHistory::encode_gone(Encoding encoding, GroupKey key) {
    return {key, {}, encoded(encoding, gone_, {}, {all_members, all_members, all_members})};
}

}  // namespace rubble
