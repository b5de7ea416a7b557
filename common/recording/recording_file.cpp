#include "common/recording/recording_file.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/protocol/flat.h"
#include "common/protocol/setup_codec.h"
#include "common/world/limits.h"
#include "schema/recording_generated.h"

namespace rubble {
namespace {

constexpr std::size_t max_landmarks = 256;

/// Takes the sections that follow a segment, in order, and gives each further segment as it becomes whole.
class SegmentAssembler {
public:
    explicit SegmentAssembler(Tick first_tick) : next_{first_tick} {}
    explicit SegmentAssembler(const Segment& last) { start_after(last); }

    std::optional<Segment> add(const StoredSection& section) {
        const SectionKind kind = section.head.kind;
        if (kind == SectionKind::tables) next_.tables = section;
        if (kind == SectionKind::ground) next_.ground = section;
        if (kind == SectionKind::inputs) next_.inputs = section;
        if (kind == SectionKind::events) next_.events = section;
        if (kind != SectionKind::key_views && kind != SectionKind::views) return std::nullopt;
        next_.views = section;
        const Segment whole = next_;
        if (whole.last_tick() < whole.first_tick ||
            whole.last_tick() - whole.first_tick >= max_segment_ticks || whole.last_tick() == UINT32_MAX ||
            whole.inputs.offset == 0 || whole.ground.offset == 0 || (is_first_ && !whole.is_key())) {
            throw InputError("the block at byte {} is out of order", section.offset);
        }
        start_after(whole);
        return whole;
    }

private:
    void start_after(const Segment& last) {
        next_ = {.first_tick = last.last_tick() + 1, .ground = last.ground, .tables = last.tables};
        is_first_ = false;
    }

    Segment next_;
    bool is_first_ = true;
};

/// The recording may be a stranger's, and must not lead its reader to another folder.
std::string read_file_name(const flatbuffers::String* stored) {
    std::string name = flat::read_text(stored, max_text_bytes);
    if (name.find_first_of(std::string_view("/\\\0", 3)) != std::string::npos)
        throw InputError("its header names an earlier file in another folder");
    return name;
}

Continuation read_continuation(const fb::recording::Continuation& stored) {
    if (stored.previous_tick() >= stored.first_tick())
        throw InputError("it starts before the file that it follows ends");
    return {
        stored.first_tick(),
        {read_file_name(stored.first_file()), read_file_name(stored.previous_file()), stored.earlier_files()},
        stored.previous_tick(),
        stored.previous_hash()};
}

}  // namespace

RecordingFile::RecordingFile(const std::filesystem::path& path, std::optional<ByteView> contents) try
    : path_(path),
      name_(printable(path.string())),
      sections_(contents ? SectionFile(*contents) : SectionFile(path)) {
    read_header();
    try {
        scan();
    } catch (const InputError& error) {
        if (landmarks_.empty()) throw;
        end_in_damage(extent_.last_tick, error.what());
    }
    if (landmarks_.empty()) throw EmptyRecordingError("it is cut short before its first tick");
} catch (const EmptyRecordingError& error) {
    throw EmptyRecordingError("{}: {}", printable(path.string()), error.what());
} catch (const InputError& error) {
    throw InputError("{}: {}", printable(path.string()), error.what());
}

void RecordingFile::read_header() {
    const auto section = sections_.section_at(recording_preamble_bytes);
    if (!section) throw EmptyRecordingError("it is cut short within its level");
    if (section->head.kind != SectionKind::header) throw InputError("it does not start with a header");
    const Bytes content = sections_.content(*section);
    const auto& header = flat::verified<fb::recording::Header>(content, "its header");
    provenance_ = {header.simulation_revision(), header.physics_fingerprint(),
                   flat::read_text(header.build(), max_text_bytes)};
    setup_ = decode_setup(flat::read_bytes(header.setup()));
    if (header.continuation() != nullptr) {
        continuation_ = read_continuation(*header.continuation());
        extent_.first_tick = continuation_->first_tick;
    }
    extent_.header_bytes = section->end();
}

void RecordingFile::scan() {
    extent_.ending = FileEnding::cut;
    SegmentAssembler assembler(extent_.first_tick);
    for (auto section = sections_.section_at(extent_.header_bytes); section;
         section = sections_.section_at(section->end())) {
        sections_.payload(*section);
        if (section->head.kind == SectionKind::end) {
            if (section->end() != sections_.size())
                throw InputError("there is data past its end, at byte {}", section->end());
            extent_.ending = FileEnding::whole;
        } else if (const auto segment = assembler.add(*section)) {
            if (segment->is_key()) remember_key(*segment);
            extent_.last_tick = segment->last_tick();
            extent_.sound_bytes = section->end();
            extent_.input_bytes += segment->inputs.size();
            extent_.view_bytes = extent_.sound_bytes - extent_.header_bytes - extent_.input_bytes;
        }
    }
}

void RecordingFile::remember_key(const Segment& segment) {
    if (keys_++ % keys_per_landmark_ != 0) return;
    if (landmarks_.size() == max_landmarks) {
        for (std::size_t kept = 0; kept < max_landmarks / 2; ++kept) landmarks_[kept] = landmarks_[2 * kept];
        landmarks_.resize(max_landmarks / 2);
        keys_per_landmark_ *= 2;
    }
    landmarks_.push_back(segment);
}

Segment RecordingFile::key_segment_for(Tick tick) const {
    tick = std::max(tick, extent_.first_tick);
    Segment key = *std::prev(std::ranges::upper_bound(landmarks_, tick, {}, &Segment::first_tick));
    for (auto next = segment_after(key); next && next->first_tick <= tick; next = segment_after(*next)) {
        if (next->is_key()) key = *next;
    }
    return key;
}

std::optional<Segment> RecordingFile::segment_after(const Segment& segment) const {
    if (segment.last_tick() >= extent_.last_tick) return std::nullopt;
    SegmentAssembler assembler(segment);
    for (auto section = sections_.section_at(segment.views.end()); section;
         section = sections_.section_at(section->end())) {
        if (auto next = assembler.add(*section)) return next;
    }
    throw InputError("the file changed while it was being read");
}

void RecordingFile::end_in_damage(Tick last_sound_tick, std::string damage) {
    extent_.last_tick = std::max(last_sound_tick, extent_.first_tick);
    extent_.ending = FileEnding::damaged;
    extent_.damage = std::move(damage);
}

}  // namespace rubble
