#include "common/recording/tick_cursor.h"

#include <algorithm>

#include "common/protocol/cue_codec.h"
#include "common/protocol/edit_codec.h"
#include "common/protocol/event_codec.h"
#include "common/protocol/value_codec.h"
#include "common/protocol/view_checker.h"
#include "common/protocol/view_codec.h"
#include "common/protocol/world_codec.h"
#include "common/recording/debris_motion.h"
#include "common/recording/v1/segment.h"
#include "schema/recording_generated.h"

namespace rubble {

struct TickCursor::Loaded {
    ViewChecker checker;
    DebrisMotion debris;
    Tables tables = v1::tables();
    /// Where they were read from, or 0.
    std::uint64_t tables_offset = 0;

    Segment segment;
    /// `views` and `motion` point into it.
    Bytes content;
    const fb::recording::Views* views = nullptr;
    VarintReader motion;
    std::vector<Event> events;
    std::vector<InputTick> inputs;
    Tick ticks_read = 0;
};

TickCursor::TickCursor(const RecordingFile& file)
    : file_(file), loaded_(std::make_unique<Loaded>(Loaded{ViewChecker(file.setup())})) {}

TickCursor::~TickCursor() = default;

bool TickCursor::next() {
    if (loaded_->views == nullptr) {
        load(file_.key_segment_for(0));
    } else if (now_.view.tick >= file_.extent().last_tick) {
        return false;
    } else if (loaded_->ticks_read == loaded_->segment.tick_count()) {
        load(*file_.segment_after(loaded_->segment));
    }
    decode_tick();
    return true;
}

void TickCursor::seek(Tick tick, World* world) {
    const Segment key = file_.key_segment_for(tick);
    if (world != nullptr) {
        jump(key, *world);
    } else {
        load(key);
        decode_tick();
    }
    while (now_.view.tick < tick && next()) {
        if (world == nullptr) continue;
        for (const Edit& edit : now_.edits) world->apply(edit);
    }
}

void TickCursor::jump(const Segment& key, World& world) {
    load(key);
    const Bytes ground = file_.sections().content(key.ground);
    const auto& state = flat::verified<fb::WorldState>(ground, "a ground block");
    const std::vector<Edit> edits =
        key.tables ? decode_edits(flat::read_bytes(loaded_->views->edit_records_since_ground()))
                   : v1::edits_since_ground(*loaded_->views);
    read_world(state, world);
    for (const Edit& edit : edits) world.apply(edit);
    decode_tick();
}

const InputTick& TickCursor::inputs() {
    const Segment& segment = loaded_->segment;
    if (loaded_->inputs.empty()) {
        loaded_->inputs =
            decode_inputs(file_.sections().content(segment.inputs), segment.tick_count(), !segment.tables);
    }
    return loaded_->inputs[now_.view.tick - segment.first_tick];
}

const Tables& TickCursor::tables() const {
    return loaded_->tables;
}

void TickCursor::load(const Segment& segment) {
    Loaded& loaded = *loaded_;
    if (const std::uint64_t offset = segment.tables ? segment.tables->offset : 0;
        offset != loaded.tables_offset) {
        loaded.tables =
            segment.tables ? decode_tables(file_.sections().content(*segment.tables)) : v1::tables();
        loaded.tables_offset = offset;
    }
    loaded.content = file_.sections().content(segment.views);
    loaded.views = &flat::verified<fb::recording::Views>(loaded.content, "a views block");
    if (loaded.views->frames()->size() != segment.tick_count() ||
        loaded.views->hashes()->size() != segment.tick_count()) {
        throw InputError("the views at byte {} do not fit their ticks", segment.views.offset);
    }
    loaded.segment = segment;
    loaded.motion = VarintReader(flat::read_bytes(loaded.views->motion()));
    loaded.events = events_of(file_, segment);
    loaded.inputs.clear();
    loaded.ticks_read = 0;
    if (segment.is_key()) loaded.debris = {};
}

void TickCursor::decode_tick() {
    Loaded& loaded = *loaded_;
    const Tick index = loaded.ticks_read++;
    const Tick tick = loaded.segment.first_tick + index;
    // The copy is aligned as a buffer must be.
    const ByteView stored = flat::read_bytes(loaded.views->frames()->Get(index)->bytes());
    const Bytes buffer(stored.begin(), stored.end());
    const auto& frame = flat::verified<fb::recording::Frame>(buffer, "a frame");

    ViewTick decoded{read_unchecked_view(*frame.view(), loaded.tables.layout)};
    if (decoded.view.tick != tick) throw InputError("tick {} is out of order", tick);
    loaded.debris.decode(decoded.view.bursts, loaded.motion);
    if (index > 0 || !loaded.segment.is_key()) {
        decoded.view.attributes = now_.view.attributes;
        for (const AttributeChange& change : read_attribute_changes(frame.attribute_changes()))
            decoded.view.attributes.apply(change);
        decoded.view.cues = now_.view.cues;
        apply_cue_changes(flat::read_bytes(frame.cue_changes()), decoded.view.cues);
    }
    loaded.checker.check(decoded.view);
    std::memcpy(&decoded.hash, loaded.views->hashes()->Data() + index * sizeof decoded.hash,
                sizeof decoded.hash);
    decoded.edits =
        loaded.segment.tables ? decode_edits(flat::read_bytes(frame.edit_records())) : v1::edits_of(frame);
    const auto events = std::ranges::equal_range(loaded.events, tick, {}, &Event::tick);
    decoded.events.assign(events.begin(), events.end());
    now_ = std::move(decoded);
}

std::vector<Event> events_of(const RecordingFile& file, const Segment& segment) {
    if (!segment.events) return {};
    const Bytes content = file.sections().content(*segment.events);
    auto events = read_events(flat::verified<fb::recording::Events>(content, "an events block").events());
    if (events.empty()) return events;
    if (!std::ranges::is_sorted(events, {}, &Event::tick) || events.front().tick < segment.first_tick ||
        events.back().tick > segment.last_tick()) {
        throw InputError("the events at byte {} are out of order", segment.events->offset);
    }
    return events;
}

}  // namespace rubble
