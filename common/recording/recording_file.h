#pragma once

#include <vector>

#include "common/recording/notes.h"
#include "common/recording/section.h"
#include "common/recording/summary.h"
#include "common/world/match_setup.h"

namespace rubble {

/// Where some ticks in a row lie in the file.
struct Segment {
    Tick first_tick = 0;
    /// The latest so far, which may be an earlier segment's.
    StoredSection ground;
    StoredSection inputs;
    std::optional<StoredSection> events;
    StoredSection views;
    /// The latest so far. A segment of format 1 has none.
    std::optional<StoredSection> tables;

    Tick last_tick() const { return views.head.last_tick; }
    Tick tick_count() const { return last_tick() - first_tick + 1; }
    bool is_key() const { return views.head.kind == SectionKind::key_views; }
};

struct StoredCheckpoint {
    StoredSection section;

    Tick tick() const { return section.head.last_tick; }
    bool is_exact() const { return section.head.kind == SectionKind::checkpoint; }
};

/// Reads no more than a file's header. Throws InputError.
FileLabel label_of(const std::filesystem::path& path);

/// A recording or a save that is open for reading: its header, and the way to its segments and checkpoints.
class RecordingFile {
public:
    /// Tries every checksum, to learn the extent. Throws an InputError that names the file if there is no
    /// sound first tick.
    /// Given its contents, it reads no file, and `path` is only its name.
    explicit RecordingFile(const std::filesystem::path& path, std::optional<ByteView> contents = {});

    /// Made printable, for messages.
    const std::string& name() const { return name_; }
    const std::filesystem::path& path() const { return path_; }
    const FileLabel& label() const { return label_; }
    const std::optional<Continuation>& continuation() const { return continuation_; }
    const MatchSetup& setup() const { return setup_; }
    const Provenance& provenance() const { return provenance_; }
    const Extent& extent() const { return extent_; }
    const SectionFile& sections() const { return sections_; }

    /// By tick. Formats 1 and 2 have none.
    const std::vector<StoredCheckpoint>& checkpoints() const { return checkpoints_; }
    /// As they were at the last tick. Throws InputError.
    Notes notes() const;

    /// The last key segment that starts at or before `tick`, or else the first.
    Segment key_segment_for(Tick tick) const;
    /// Nothing after the last.
    std::optional<Segment> segment_after(const Segment& segment) const;

    /// For sections that pass their checksums and still make no sense.
    void end_in_damage(Tick last_sound_tick, std::string damage);

private:
    void read_header();
    void scan();
    void attach(const StoredSection& section);
    void remember_key(const Segment& segment);

    std::filesystem::path path_;
    std::string name_;
    SectionFile sections_;
    MatchSetup setup_;
    Provenance provenance_;
    FileLabel label_;
    std::optional<Continuation> continuation_;
    Extent extent_;
    std::vector<StoredCheckpoint> checkpoints_;
    std::vector<StoredSection> notes_;
    /// One key segment in every `keys_per_entry_`, which doubles whenever the list
    /// is full, so that its size does not depend on the file's.
    std::vector<Segment> seek_index_;
    std::uint64_t keys_per_entry_ = 1;
    std::uint64_t keys_ = 0;
};

}  // namespace rubble
