#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "common/core/bytes.h"
#include "common/core/error.h"
#include "common/core/time.h"

// The framing of recordings and saves: a signature, a format version, and then checksummed sections, which
// messages and docs/recording-format.md call blocks. A file is only appended to, so a crash can spoil
// nothing but its end.
namespace rubble {

inline constexpr std::uint32_t recording_format_version = 3;
inline constexpr std::array<std::uint8_t, 8> recording_signature{0x89, 'R', 'U', 'B', 'B', 'L', 'E', '\n'};
inline constexpr std::size_t recording_preamble_bytes = recording_signature.size() + sizeof(std::uint32_t);

/// The most that a section may hold, packed or unpacked: a setup at its limit, and a little.
inline constexpr std::size_t max_section_bytes = std::size_t{257} << 20;

/// A segment is the sections of some ticks in a row. A crash loses the one that was not yet written.
inline constexpr Tick max_segment_ticks = 50;
inline constexpr Tick max_ticks_between_keys = 5 * ticks_per_second;

/// Files hold these numbers. Readers skip a section of a kind that they do not know.
enum class SectionKind : std::uint32_t {
    header = 1,
    ground = 2,
    inputs = 3,
    events = 4,
    /// Either of these ends a segment. The first starts with a key frame.
    key_views = 5,
    views = 6,
    end = 7,
    tables = 8,
    checkpoint = 9,
    /// Taken while a coroutine was suspended: it has the world, but a match cannot go on exactly from it.
    inexact_checkpoint = 10,
    notes = 11,
};

struct Section {
    SectionKind kind = SectionKind::end;
    /// Of its segment.
    Tick last_tick = 0;
    /// Not yet compressed.
    Bytes content;
    /// If set, seal_section() calls it for the content, which keeps a slow encoding off the tick's thread.
    std::function<Bytes()> make_content;
};

/// As it lies in the file, before the section's payload.
struct SectionHead {
    SectionKind kind = SectionKind::end;
    /// The header has no segment, and keeps Extent::unwritten_ticks here.
    Tick last_tick = 0;
    std::uint64_t payload_checksum = 0;
    std::uint32_t payload_bytes = 0;
    /// Covers the fields above and the section's offset. With it a changed length cannot pass for a cut file,
    /// nor a section for one from elsewhere.
    std::uint32_t head_checksum = 0;
};
static_assert(sizeof(SectionHead) == 24);

/// The head as it is written at `offset`, with its own checksum.
Bytes seal_head(SectionHead head, std::uint64_t offset);

/// The bytes to append to a file of `file_bytes`. Those for an empty file start with the preamble. Throws
/// InputError for a section that no reader would take.
Bytes seal_section(const Section& section, std::uint64_t file_bytes);

/// A file stops before its first tick, as when its writer crashed at once. It holds nothing of a match.
class EmptyRecordingError : public InputError {
public:
    using InputError::InputError;
};

struct StoredSection {
    std::uint64_t offset = 0;
    SectionHead head;

    std::uint64_t end() const { return offset + sizeof head + head.payload_bytes; }
    std::uint64_t size() const { return end() - offset; }
};

/// Reads the sections of a file, as long as it was when opened, for any number of threads. Damage throws an
/// InputError with its offset.
class SectionFile {
public:
    /// Throws InputError unless the file starts as a recording that this build can read.
    explicit SectionFile(const std::filesystem::path& path);
    explicit SectionFile(ByteView contents);
    SectionFile(SectionFile&&) noexcept;
    ~SectionFile();

    std::uint64_t size() const { return size_; }
    std::uint32_t format_version() const { return format_version_; }

    /// Nothing if the file is cut before that section's end.
    std::optional<StoredSection> section_at(std::uint64_t offset) const;
    /// Tries the payload's checksum. Returns false if the file is cut within it and filled up with zeros.
    bool is_complete(const StoredSection& section) const;
    Bytes content(const StoredSection& section) const;

    /// After a power cut, a file system may give zeros for what it had not yet written.
    bool is_blank_from(std::uint64_t offset) const;
    /// Whether a sound head starts at any byte past `offset`, as none does after a torn write.
    bool has_section_after(std::uint64_t offset) const;

private:
    void read_preamble();
    Bytes read(std::uint64_t offset, std::size_t count) const;
    Bytes payload(const StoredSection& section) const;

    struct Source;
    std::unique_ptr<Source> source_;
    std::uint64_t size_ = 0;
    std::uint32_t format_version_ = 0;
};

}  // namespace rubble
