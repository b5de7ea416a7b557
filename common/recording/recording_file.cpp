#include "common/recording/recording_file.h"

#include <algorithm>
#include <utility>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/protocol/flat.h"
#include "common/protocol/setup_codec.h"
#include "common/world/limits.h"
#include "schema/recording_generated.h"

namespace rubble {
namespace {

constexpr std::size_t max_seek_entries = 256;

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
    return {read_file_name(stored.first_file()), read_file_name(stored.previous_file()),
            stored.earlier_files(), stored.previous_tick(), stored.previous_hash()};
}

StoredSection header_in(const SectionFile& file) {
    const auto section = file.section_at(recording_preamble_bytes);
    if (!section || !file.is_complete(*section))
        throw EmptyRecordingError("it is cut short within its level");
    if (section->head.kind != SectionKind::header) throw InputError("it does not start with a header");
    return *section;
}

FileLabel read_label(const fb::recording::Header& header) {
    return {header.match_id(), header.series_id(), header.is_save(),
            header.needs_checkpoint() || header.first_tick() > 0};
}

/// Checkpoints and notes belong to one tick, and count only once that tick's segment is whole.
bool is_attachment(SectionKind kind) {
    return kind == SectionKind::checkpoint || kind == SectionKind::inexact_checkpoint ||
           kind == SectionKind::notes;
}

}  // namespace

FileLabel label_of(const std::filesystem::path& path) {
    const SectionFile file(path);
    const Bytes content = file.content(header_in(file));
    return read_label(flat::verified<fb::recording::Header>(content, "its header"));
}

RecordingFile::RecordingFile(const std::filesystem::path& path, std::optional<ByteView> contents) try
    : path_(path),
      name_(printable(path.string())),
      sections_(contents ? SectionFile(*contents) : SectionFile(path)) {
    read_header();
    try {
        scan();
    } catch (const InputError& error) {
        if (seek_index_.empty()) throw;
        end_in_damage(extent_.last_tick, error.what());
    }
    if (seek_index_.empty()) throw EmptyRecordingError("it is cut short before its first tick");
} catch (const EmptyRecordingError& error) {
    throw EmptyRecordingError("{}: {}", printable(path.string()), error.what());
} catch (const InputError& error) {
    throw InputError("{}: {}", printable(path.string()), error.what());
}

void RecordingFile::read_header() {
    const StoredSection section = header_in(sections_);
    const Bytes content = sections_.content(section);
    const auto& header = flat::verified<fb::recording::Header>(content, "its header");
    provenance_ = {header.simulation_revision(), header.physics_fingerprint(),
                   flat::read_text(header.build(), max_text_bytes)};
    setup_ = decode_setup(flat::read_bytes(header.setup()));
    label_ = read_label(header);
    extent_.first_tick = header.first_tick();
    if (header.continuation() != nullptr && sections_.format_version() < 3) {
        continuation_ = read_continuation(*header.continuation());
        extent_.first_tick = header.continuation()->first_tick();
    }
    extent_.header_bytes = section.end();
    extent_.unwritten_ticks = section.head.last_tick;
}

void RecordingFile::scan() {
    extent_.ending = FileEnding::cut;
    SegmentAssembler assembler(extent_.first_tick);
    std::vector<StoredSection> early_attachments;
    for (extent_.scanned_bytes = extent_.header_bytes; extent_.ending == FileEnding::cut;) {
        const std::optional<StoredSection> section = sections_.section_at(extent_.scanned_bytes);
        if (!section || !sections_.is_complete(*section)) break;
        if (section->head.kind == SectionKind::end) {
            extent_.ending = FileEnding::whole;
        } else if (is_attachment(section->head.kind) && !continuation_) {
            if (seek_index_.empty() || section->head.last_tick != extent_.last_tick) {
                early_attachments.push_back(*section);
            } else {
                attach(*section);
                extent_.sound_bytes = section->end();
            }
        } else if (const auto segment = assembler.add(*section)) {
            if (segment->is_key()) remember_key(*segment);
            extent_.last_tick = segment->last_tick();
            extent_.sound_bytes = section->end();
            extent_.input_bytes += segment->inputs.size();
            for (const StoredSection& attachment : std::exchange(early_attachments, {})) attach(attachment);
        }
        extent_.scanned_bytes = section->end();
        extent_.view_bytes = std::max(extent_.sound_bytes, extent_.header_bytes) - extent_.header_bytes -
                             extent_.input_bytes - extent_.checkpoint_bytes;
    }
    if (extent_.ending == FileEnding::whole && !sections_.is_blank_from(extent_.scanned_bytes))
        throw InputError("there is data past its end, at byte {}", extent_.scanned_bytes);
}

void RecordingFile::attach(const StoredSection& section) {
    if (section.head.last_tick != extent_.last_tick)
        throw InputError("the block at byte {} is out of order", section.offset);
    if (section.head.kind == SectionKind::notes) {
        notes_.push_back(section);
        extent_.input_bytes += section.size();
    } else {
        checkpoints_.push_back({section});
        extent_.checkpoint_bytes += section.size();
    }
}

Notes RecordingFile::notes() const {
    Notes notes;
    for (const StoredSection& section : notes_) apply_notes(sections_.content(section), notes);
    return notes;
}

void RecordingFile::remember_key(const Segment& segment) {
    if (keys_++ % keys_per_entry_ != 0) return;
    if (seek_index_.size() == max_seek_entries) {
        for (std::size_t kept = 0; kept < max_seek_entries / 2; ++kept)
            seek_index_[kept] = seek_index_[2 * kept];
        seek_index_.resize(max_seek_entries / 2);
        keys_per_entry_ *= 2;
    }
    seek_index_.push_back(segment);
}

Segment RecordingFile::key_segment_for(Tick tick) const {
    tick = std::max(tick, extent_.first_tick);
    Segment key = *std::prev(std::ranges::upper_bound(seek_index_, tick, {}, &Segment::first_tick));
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
