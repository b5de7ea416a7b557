#include "client/core/ground_replica.h"

#include "common/world/disc.h"

namespace rubble {
namespace {

constexpr std::size_t max_unapplied_edits = 1 << 16;
constexpr std::size_t max_past_checksums = 256;
constexpr std::size_t max_changed_rects = 256;

World world_from(const MatchSetup& setup, const Ground& ground) {
    World world(setup.level, setup.settings.terrain.speck_size);
    apply_ground(ground, world);
    return world;
}

}  // namespace

Rect CarveOverlay::lay(const Edit& carve, World& world) {
    // A carve also removes the specks that it cuts loose, which reach at most a chunk further.
    const Rect reach =
        disc_bounds(carve.at, furthest_reach_px(world.level(), carve.radius_px)).grown(chunk_side_px + 1);
    world.terrain().for_each_chunk_under(
        reach, [&](std::size_t chunk) { covered_.try_emplace(chunk, world.terrain().chunks()[chunk]); });
    return world.apply(carve);
}

void CarveOverlay::lift(World& world) {
    for (const auto& [chunk, bits] : covered_) {
        if (world.terrain().chunks()[chunk] != bits) world.set_terrain_chunk(chunk, bits);
    }
    covered_.clear();
}

GroundReplica::GroundReplica(const MatchSetup& setup, const Ground& ground, std::uint32_t edit_count)
    : latest_(world_from(setup, ground)), shown_(latest_), edit_count_(edit_count) {}

bool GroundReplica::add(std::span<const Edit> edits, std::uint32_t last) {
    if (last <= edit_count_) return true;
    if (last - edit_count_ > edits.size()) return false;
    for (const Edit& edit : edits.last(last - edit_count_)) {
        past_checksums_.push_back(world_checksum(latest_));
        if (past_checksums_.size() > max_past_checksums) past_checksums_.pop_front();
        latest_.apply(edit);
        unapplied_.push_back(edit);
        if (unapplied_.size() > max_unapplied_edits) apply_next();
    }
    edit_count_ = last;
    return true;
}

bool GroundReplica::agrees(std::uint32_t edit_count, std::uint64_t checksum) const {
    const std::uint32_t since = edit_count_ - edit_count;
    if (since == 0) return checksum == world_checksum(latest_);
    return since > past_checksums_.size() || checksum == past_checksums_[past_checksums_.size() - since];
}

void GroundReplica::repair(const Ground& ground) {
    apply_ground(ground, latest_);
    past_checksums_.clear();
    unapplied_.clear();
    shown_ = latest_;
    overlay_ = {};
    is_overlaid_ = false;
    note_change(enclosing(shown_.terrain().area(), shown_.level().bounds));
}

void GroundReplica::skip_to(const Ground& ground, std::uint32_t edit_count) {
    // A snapshot that overtook it may have brought these very edits, and later ones.
    if (edit_count < edit_count_) return;
    repair(ground);
    edit_count_ = edit_count;
}

void GroundReplica::apply_up_to(std::uint32_t edit_count) {
    while (!unapplied_.empty() && edit_count_ - unapplied_.size() < edit_count) apply_next();
    lay_predicted();
}

void GroundReplica::show_predicted(std::vector<Edit> carves) {
    if (carves == predicted_) return;
    overlay_.lift(shown_);
    is_overlaid_ = false;
    for (const Rect rect : std::exchange(predicted_rects_, {})) note_change(rect);
    predicted_ = std::move(carves);
    lay_predicted();
    for (const Rect rect : predicted_rects_) note_change(rect);
}

void GroundReplica::lay_predicted() {
    if (std::exchange(is_overlaid_, true)) return;
    predicted_rects_.resize(predicted_.size());
    for (std::size_t i = 0; i < predicted_.size(); ++i)
        predicted_rects_[i] = enclosing(predicted_rects_[i], overlay_.lay(predicted_[i], shown_));
}

void GroundReplica::apply_next() {
    overlay_.lift(shown_);
    is_overlaid_ = false;
    note_change(shown_.apply(unapplied_.front()));
    unapplied_.pop_front();
}

void GroundReplica::note_change(Rect rect) {
    if (rect.empty()) return;
    if (changes_.size() < max_changed_rects) {
        changes_.push_back(rect);
    } else {
        changes_.back() = enclosing(changes_.back(), rect);
    }
}

}  // namespace rubble
