#pragma once

#include <array>

#include "common/core/bytes.h"
#include "common/core/time.h"

// The file's framing: a signature, a format version, and then checksummed sections.
namespace rubble {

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
};

struct Section {
    SectionKind kind = SectionKind::end;
    /// Of its segment.
    Tick last_tick = 0;
    /// Not yet compressed.
    Bytes content;
};

/// As it lies in the file, before the section's payload.
struct SectionHead {
    SectionKind kind = SectionKind::end;
    Tick last_tick = 0;
    std::uint64_t payload_checksum = 0;
    std::uint32_t payload_bytes = 0;
    /// Covers the fields above and the section's offset. With it a changed length cannot pass for a cut file,
    /// nor a section for one from elsewhere.
    std::uint32_t head_checksum = 0;
};
static_assert(sizeof(SectionHead) == 24);

std::uint32_t head_checksum(const SectionHead& head, std::uint64_t offset);

/// The bytes to append to a file of `file_bytes`. Those for an empty file start with the preamble.
Bytes seal_section(const Section& section, std::uint64_t file_bytes);

}  // namespace rubble
