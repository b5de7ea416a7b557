#include "common/recording/section_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "common/core/compression.h"
#include "common/core/error.h"
#include "common/core/hash.h"
#include "common/recording/summary.h"

namespace rubble {

SectionFile::SectionFile(const std::filesystem::path& path) {
    // A pipe has no size, and opening one could wait for ever.
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error == std::errc::not_supported) throw InputError("not a regular file");
    if (error) throw InputError("cannot read it: {}", error.message());
    file_ = std::make_unique<std::ifstream>(path, std::ios::binary);
    if (!*file_) throw InputError("cannot read it: {}", std::generic_category().message(errno));
    read_preamble();
}

SectionFile::SectionFile(ByteView contents)
    : file_(std::make_unique<std::istringstream>(std::string(text_of(contents)))), size_(contents.size()) {
    read_preamble();
}

void SectionFile::read_preamble() {
    const Bytes start = read(0, std::min<std::uint64_t>(size_, recording_preamble_bytes));
    const auto compared = std::min(std::ssize(start), std::ssize(recording_signature));
    if (!std::equal(start.begin(), start.begin() + compared, recording_signature.begin())) {
        throw InputError("not a Rubble recording");
    }
    if (start.size() < recording_preamble_bytes)
        throw EmptyRecordingError("it is empty or cut short before its level");
    std::memcpy(&format_version_, start.data() + recording_signature.size(), sizeof format_version_);
    if (format_version_ == 0 || format_version_ > recording_format_version) {
        throw InputError("it has format version {}, and this build reads versions 1 to {}", format_version_,
                         recording_format_version);
    }
}

std::optional<StoredSection> SectionFile::section_at(std::uint64_t offset) const {
    StoredSection section{offset};
    if (section.end() > size_) return std::nullopt;
    std::memcpy(&section.head, read(offset, sizeof section.head).data(), sizeof section.head);
    if (section.head.head_checksum != head_checksum(section.head, offset) ||
        section.size() > max_section_bytes) {
        if (is_blank_from(offset)) return std::nullopt;
        throw InputError("the head of the block at byte {} fails its checksum", offset);
    }
    if (section.end() > size_) return std::nullopt;
    return section;
}

Bytes SectionFile::payload(const StoredSection& section) const {
    Bytes bytes = read(section.offset + sizeof section.head, section.head.payload_bytes);
    if (hash_bytes(bytes) != section.head.payload_checksum) {
        throw InputError("the block at byte {} fails its checksum", section.offset);
    }
    return bytes;
}

Bytes SectionFile::content(const StoredSection& section) const {
    return decompress(payload(section), max_section_bytes);
}

Bytes SectionFile::read(std::uint64_t offset, std::size_t count) const {
    Bytes bytes(count);
    file_->clear();
    file_->seekg(static_cast<std::streamoff>(offset));
    file_->read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(count));
    if (!*file_) throw InputError("cannot read byte {}", offset);
    return bytes;
}

/// After a power cut, a file system may give zeros for what it had not yet written.
bool SectionFile::is_blank_from(std::uint64_t offset) const {
    constexpr std::uint64_t stride_bytes = 1 << 16;
    for (; offset < size_; offset += stride_bytes) {
        const Bytes bytes = read(offset, std::min(stride_bytes, size_ - offset));
        if (std::ranges::any_of(bytes, [](std::uint8_t byte) { return byte != 0; })) return false;
    }
    return true;
}

}  // namespace rubble
