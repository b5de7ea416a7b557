#include "client/core/body_store.h"

#include <algorithm>

#include "client/core/interpolation.h"
#include "common/core/error.h"

namespace rubble {
namespace {

/// A snapshot that is late by more than a baseline's greatest age is never a baseline itself.
constexpr Tick samples_kept_ticks = 2 * max_baseline_age;
/// Longer than the server waits for an ack, so that a straggler cannot bring a group back.
constexpr Tick ends_kept_ticks = 600;
constexpr std::size_t max_groups = 1 << 17;
/// Far more than a round trip brings. Past this, the client starts again.
constexpr std::size_t max_waiting_records = 1 << 14;

/// A group that is sent less often than this is taken to have been at rest in between.
constexpr Tick longest_glide_ticks = 60;

auto first_after(const std::deque<Sample>& samples, double time) {
    return std::partition_point(samples.begin(), samples.end(),
                                [&](const Sample& sample) { return sample.tick <= time; });
}

}  // namespace

const Sample* BodyStore::Track::at(Tick tick) const {
    const auto later = first_after(samples, tick);
    return later != samples.begin() && std::prev(later)->tick == tick ? &*std::prev(later) : nullptr;
}

void BodyStore::Track::forget_before(Tick tick) {
    while (samples.size() > 1 && samples[0].tick < tick && samples[1].tick <= shown_time) samples.pop_front();
    // While the picture is held up, the sample that it shows stays.
    while (samples.size() > 2 && samples[1].tick < tick) samples.erase(samples.begin() + 1);
}

View BodyStore::Track::shown() const {
    const auto to = first_after(samples, shown_time);
    if (to == samples.begin()) return {};
    const Sample& from = *std::prev(to);
    if (to == samples.end()) return *from.bodies;
    const double span = std::min(to->tick - from.tick, longest_glide_ticks);
    return interpolate(*from.bodies, *to->bodies, 1 - (to->tick - shown_time) / span);
}

BodyStore::BodyStore(const MatchSetup& setup, Layout layout)
    : codec_(setup, std::move(layout)),
      snapshot_ticks_(double{ticks_per_second} / setup.settings.network.snapshot_rate) {
    for (const SeesawDefinition& seesaw : setup.level->seesaws) {
        at_rest_.seesaws.push_back({Pose::of(seesaw.pivot, seesaw.angle_deg)});
    }
}

bool BodyStore::add(const Snapshot& snapshot) {
    const Tick tick = snapshot.header.tick;
    if (tick > newest_tick_) {
        newest_tick_ = tick;
        std::erase_if(waiting_,
                      [&](const auto& entry) { return tick - entry.first.second > max_record_wait_ticks; });
    }
    if (newest_tick_ - tick >= ends_kept_ticks) return true;
    bool complete = true;
    for (const GroupRecord& group : snapshot.groups) {
        if (add(tick, snapshot.encoding, group)) {
            retry_waiting(group.key);
        } else if (is_debris(group.key.kind) && waiting_.size() < max_waiting_records) {
            waiting_[{group.key, tick}] = {group.ages, {group.bytes.begin(), group.bytes.end()}};
        } else {
            const Sample* latest = newest(group.key);
            complete = complete && latest != nullptr && latest->tick > tick;
        }
    }
    return complete;
}

void BodyStore::retry_waiting(GroupKey key) {
    for (auto entry = waiting_.lower_bound({key, 0}); entry != waiting_.end() && entry->first.first == key;) {
        const bool is_added =
            add(entry->first.second, Encoding::packed, {key, entry->second.ages, entry->second.bytes});
        entry = is_added ? waiting_.erase(entry) : std::next(entry);
    }
}

bool BodyStore::add(Tick tick, Encoding encoding, const GroupRecord& group) {
    if (!codec_.knows(group.key.kind)) return true;
    static const Track unknown;
    const auto found = tracks_.find(group.key);
    const Track& known = found == tracks_.end() ? unknown : found->second;
    if (known.at(tick) != nullptr) return true;

    std::vector<Sample> baselines;
    for (const Tick age : group.ages) {
        if (age == 0) break;
        const Sample* baseline = known.at(tick - age);
        if (baseline == nullptr || age > tick || !has_bodies(*baseline->bodies)) return false;
        baselines.push_back(*baseline);
    }
    View bodies = codec_.decode(encoding, group.key, tick, baselines, group.bytes);
    bodies.tick = tick;
    if (tracks_.size() >= max_groups) throw InputError("there are more groups than a match can have");
    Track& track = tracks_[group.key];
    track.samples.insert(first_after(track.samples, tick),
                         {tick, std::make_shared<const View>(std::move(bodies))});
    track.forget_before(track.samples.back().tick - std::min(track.samples.back().tick, samples_kept_ticks));
    return true;
}

void BodyStore::show(double time) {
    for (auto& [key, track] : tracks_) {
        // Debris that bandwidth lets through only now and then is shown that much later, so that it still
        // glides.
        const std::size_t count = track.samples.size();
        const Tick gap = count > 1 && is_debris(key.kind)
                             ? track.samples[count - 1].tick - track.samples[count - 2].tick
                             : 0;
        const double lag = std::max(0.0, std::min(gap, longest_glide_ticks) - 2 * snapshot_ticks_);
        track.shown_time = std::max(track.shown_time, time - lag);
        track.forget_before(newest_tick_ - std::min(newest_tick_, ends_kept_ticks));
    }
    std::erase_if(tracks_, [&](const auto& entry) {
        const Sample& last = entry.second.samples.back();
        return newest_tick_ - last.tick > ends_kept_ticks && !has_bodies(*last.bodies);
    });
}

View BodyStore::shown(bool with_debris) const {
    View view = at_rest_;
    for (const auto& [key, track] : tracks_) {
        if (with_debris || !is_debris(key.kind)) merge_group(key, track.shown(), view);
    }
    return view;
}

Pose BodyStore::shown_seesaw(std::size_t index) const {
    const auto found = tracks_.find(group_of(GroupKind::seesaws, static_cast<std::uint32_t>(index)));
    View view = at_rest_;
    if (found != tracks_.end()) merge_group(found->first, found->second.shown(), view);
    return view.seesaws[index].pose;
}

std::optional<Pose> BodyStore::shown_pose(EntityId id) const {
    if (id - 1 < at_rest_.seesaws.size()) return shown_seesaw(id - 1);
    for (const GroupKind kind : {GroupKind::props, GroupKind::pieces}) {
        const auto found = tracks_.find(group_of(kind, id));
        const View group = found != tracks_.end() ? found->second.shown() : View();
        if (const auto prop = std::ranges::find(group.props, id, &PropView::id); prop != group.props.end())
            return prop->pose;
        if (const auto piece = std::ranges::find(group.pieces, id, &PieceView::id);
            piece != group.pieces.end())
            return piece->pose;
    }
    return std::nullopt;
}

View BodyStore::newest_obstacles() const {
    View view = at_rest_;
    for (const auto& [key, track] : tracks_) {
        if (key.kind == GroupKind::seesaws || key.kind == GroupKind::props || key.kind == GroupKind::pieces ||
            key.kind == GroupKind::zones)
            merge_group(key, *track.samples.back().bodies, view);
    }
    return view;
}

std::vector<const Sample*> BodyStore::newest_of(GroupKind kind) const {
    std::vector<const Sample*> samples;
    for (auto track = tracks_.lower_bound({kind}); track != tracks_.end() && track->first.kind == kind;
         ++track)
        samples.push_back(&track->second.samples.back());
    return samples;
}

const Sample* BodyStore::newest(GroupKey key) const {
    const auto found = tracks_.find(key);
    return found == tracks_.end() ? nullptr : &found->second.samples.back();
}

}  // namespace rubble
