#pragma once

#include <filesystem>
#include <istream>
#include <memory>
#include <optional>

#include "common/core/error.h"
#include "common/recording/section.h"

namespace rubble {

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

/// Reads the sections of a file, as long as it was when opened. Damage throws an InputError with its offset.
class SectionFile {
public:
    /// Throws InputError unless the file starts as a recording that this build can read.
    explicit SectionFile(const std::filesystem::path& path);
    explicit SectionFile(ByteView contents);

    std::uint64_t size() const { return size_; }
    std::uint32_t format_version() const { return format_version_; }

    /// Nothing if the file is cut before that section's end.
    std::optional<StoredSection> section_at(std::uint64_t offset) const;
    /// As stored, once it has passed its checksum.
    Bytes payload(const StoredSection& section) const;
    Bytes content(const StoredSection& section) const;

private:
    void read_preamble();
    Bytes read(std::uint64_t offset, std::size_t count) const;
    bool is_blank_from(std::uint64_t offset) const;

    std::unique_ptr<std::istream> file_;
    std::uint64_t size_ = 0;
    std::uint32_t format_version_ = 0;
};

}  // namespace rubble
