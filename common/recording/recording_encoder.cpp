#include "common/recording/recording_encoder.h"

#include <algorithm>
#include <utility>

#include "common/protocol/cue_codec.h"
#include "common/protocol/edit_codec.h"
#include "common/protocol/event_codec.h"
#include "common/protocol/setup_codec.h"
#include "common/protocol/value_codec.h"
#include "common/protocol/view_codec.h"
#include "common/protocol/world_codec.h"
#include "schema/recording_generated.h"

namespace rubble {
namespace {

/// The larger the ground, the more edits pass before it is written again. Applying that many costs a seek
/// about as much as reading the ground does.
std::size_t max_edits_since_ground(std::size_t ground_bytes) {
    return 512 + ground_bytes / 2048;
}

Bytes encode_ground(const World& world) {
    flat::Builder builder;
    PaintPacker packer;
    return flat::finish(builder, write_world(builder, world, &packer));
}

}  // namespace

Section header_section(const Provenance& provenance, const MatchSetup& setup, Tick first_tick,
                       const FileLabel& label) {
    flat::Builder builder;
    const Bytes setup_bytes = encode_setup(setup, Audience::recording);
    const auto header = fb::recording::CreateHeaderDirect(
        builder, provenance.simulation_revision, provenance.physics_fingerprint, provenance.build.c_str(),
        &setup_bytes, {}, first_tick, label.needs_checkpoint, label.is_save, label.match_id, label.series_id);
    return {SectionKind::header, 0, flat::finish(builder, header)};
}

std::vector<Section> RecordingEncoder::add(const TickRecord& tick) {
    const bool is_first = !key_tick_;
    last_tick_ = tick.view.tick;
    if (is_first) pending_.tables = encode_tables(tables_);
    note_edits(tick.edits);
    if (!key_tick_ || last_tick_ - *key_tick_ == max_ticks_between_keys) start_key(tick);
    add_frame(tick);
    pending_.inputs.push_back({{tick.commands.begin(), tick.commands.end()}, tick.hashes});
    std::ranges::copy(recorded_events(tick.events), std::back_inserter(pending_.events));

    // The first tick is written at once, so that the file can be opened from the start.
    const bool is_full = is_first || pending_.frames.size() == max_segment_ticks ||
                         last_tick_ + 1 - *key_tick_ == max_ticks_between_keys;
    return is_full ? close_segment() : std::vector<Section>();
}

std::vector<Section> RecordingEncoder::finish() {
    std::vector<Section> sections = close_segment();
    sections.push_back({SectionKind::end, last_tick_});
    return sections;
}

void RecordingEncoder::note_edits(std::span<const Edit> edits) {
    for (const Edit& edit : edits) {
        if (edit.kind == EditKind::restore) {
            edits_since_ground_.clear();
            weight_since_ground_ = 0;
        }
        edits_since_ground_.push_back(edit);
        weight_since_ground_ += 1 + edit.numbers.size() / 8;
        needs_ground_ = needs_ground_ || edit.assets != nullptr;
    }
}

void RecordingEncoder::start_key(const TickRecord& tick) {
    if (std::exchange(needs_ground_, false) || weight_since_ground_ > max_edits_since_ground(ground_bytes_)) {
        Section& ground = pending_.ground.emplace(Section{SectionKind::ground});
        if (tick.make_world) {
            ground.make_content = [make_world = tick.make_world] { return encode_ground(make_world()); };
        } else {
            ground.content = encode_ground(tick.world);
            ground_bytes_ = ground.content.size();
        }
        edits_since_ground_.clear();
        weight_since_ground_ = 0;
    }
    pending_.is_key = true;
    pending_.edits_since_ground = encode_edits(edits_since_ground_);
    key_tick_ = last_tick_;
    debris_ = {};
}

void RecordingEncoder::add_frame(const TickRecord& tick) {
    View view = tick.view;
    debris_.encode(view.bursts, pending_.motion);
    flat::Builder builder(4096);
    flat::List<fb::AttributeChange> changes;
    flat::ByteList cues;
    if (view.tick != key_tick_) {
        changes = write_attribute_changes(builder, view.attributes.changes_since(attributes_));
        view.attributes = {};
        cues = flat::write_bytes(builder, cue_changes(cues_, view.cues));
        view.cues = {};
    }
    attributes_ = tick.view.attributes;
    cues_ = tick.view.cues;
    const auto stored_view = write_view(builder, view, tables_.layout);
    flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> edits;
    if (!tick.edits.empty()) edits = builder.CreateVector(encode_edits(tick.edits));
    const auto frame = fb::recording::CreateFrame(builder, stored_view, {}, edits, changes, cues);
    pending_.frames.push_back(flat::finish(builder, frame));
}

std::vector<Section> RecordingEncoder::close_segment() {
    std::vector<Section> sections;
    if (pending_.frames.empty()) return sections;
    if (!pending_.tables.empty())
        sections.push_back({SectionKind::tables, last_tick_, std::move(pending_.tables)});
    if (pending_.ground) sections.emplace_back(std::move(*pending_.ground)).last_tick = last_tick_;
    sections.push_back({SectionKind::inputs, last_tick_, encode_inputs(pending_.inputs)});
    if (!pending_.events.empty()) {
        flat::Builder builder;
        const auto events = fb::recording::CreateEvents(builder, write_events(builder, pending_.events));
        sections.push_back({SectionKind::events, last_tick_, flat::finish(builder, events)});
    }
    sections.push_back(
        {pending_.is_key ? SectionKind::key_views : SectionKind::views, last_tick_, encode_views()});
    pending_ = {};
    return sections;
}

Bytes RecordingEncoder::encode_views() const {
    flat::Builder builder(1 << 16);
    const auto frames = flat::write_list(builder, pending_.frames, [&](const Bytes& frame) {
        return fb::recording::CreateFrameBuffer(builder, builder.CreateVector(frame));
    });
    const auto hashes =
        flat::write_list(builder, pending_.inputs, [](const InputTick& tick) { return tick.hashes.whole(); });
    const auto motion = builder.CreateVector(pending_.motion);
    const auto edits = builder.CreateVector(pending_.edits_since_ground);
    return flat::finish(builder, fb::recording::CreateViews(builder, frames, hashes, motion, {}, edits));
}

}  // namespace rubble
