#include "common/recording/section.h"

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <functional>
#include <mutex>

#include "common/core/compression.h"
#include "common/core/hash.h"

namespace rubble {
namespace {

constexpr std::uint64_t search_stride_bytes = 1 << 16;

template <typename Plain>
ByteView memory_of(const Plain& value) {
    return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

std::uint32_t head_checksum(const SectionHead& head, std::uint64_t offset) {
    return static_cast<std::uint32_t>(
        hash_bytes(memory_of(head).first(offsetof(SectionHead, head_checksum)), offset));
}

}  // namespace

Bytes seal_head(SectionHead head, std::uint64_t offset) {
    head.head_checksum = head_checksum(head, offset);
    const ByteView bytes = memory_of(head);
    return {bytes.begin(), bytes.end()};
}

Bytes seal_section(const Section& section, std::uint64_t file_bytes) {
    const Bytes made = section.make_content ? section.make_content() : Bytes();
    const Bytes& content = section.make_content ? made : section.content;
    const Bytes payload = compress(content);
    if (std::max(content.size(), sizeof(SectionHead) + payload.size()) > max_section_bytes)
        throw InputError("a block has {} bytes, and the limit is {}", content.size(), max_section_bytes);
    const std::size_t preamble_bytes = file_bytes == 0 ? recording_preamble_bytes : 0;

    Bytes sealed(preamble_bytes + sizeof(SectionHead) + payload.size());
    auto next = sealed.begin();
    const auto append = [&](ByteView bytes) { next = std::ranges::copy(bytes, next).out; };
    if (file_bytes == 0) {
        append(recording_signature);
        append(memory_of(recording_format_version));
    }
    append(seal_head(
        {section.kind, section.last_tick, hash_bytes(payload), static_cast<std::uint32_t>(payload.size())},
        file_bytes + preamble_bytes));
    append(payload);
    return sealed;
}

struct SectionFile::Source {
    /// Returns false if it cannot. Only a file needs a stream, which would add 30 kB to the web page.
    std::function<bool(std::uint64_t offset, Bytes& out)> fill;
    std::mutex mutex;
};

SectionFile::SectionFile(const std::filesystem::path& path) : source_(std::make_unique<Source>()) {
    // A pipe has no size, and opening one could wait for ever.
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error == std::errc::not_supported) throw InputError("not a regular file");
    if (error) throw InputError("cannot read it: {}", error.message());
    const auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
    if (!*file) throw InputError("cannot read it: {}", std::generic_category().message(errno));
    // A running server may have renamed a new save into place in between.
    size_ = static_cast<std::uint64_t>(file->seekg(0, std::ios::end).tellg());
    source_->fill = [file](std::uint64_t offset, Bytes& out) {
        file->clear();
        file->seekg(static_cast<std::streamoff>(offset));
        return !file->read(reinterpret_cast<char*>(out.data()), std::ssize(out)).fail();
    };
    read_preamble();
}

SectionFile::SectionFile(ByteView contents) : source_(std::make_unique<Source>()), size_(contents.size()) {
    source_->fill = [copy = Bytes(contents.begin(), contents.end())](std::uint64_t offset, Bytes& out) {
        if (offset > copy.size() || out.size() > copy.size() - offset) return false;
        std::copy_n(copy.data() + offset, out.size(), out.begin());
        return true;
    };
    read_preamble();
}

SectionFile::SectionFile(SectionFile&&) noexcept = default;
SectionFile::~SectionFile() = default;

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
        if (is_blank_from(offset + sizeof section.head - 1)) return std::nullopt;
        throw InputError("the head of the block at byte {} fails its checksum", offset);
    }
    if (section.end() > size_) return std::nullopt;
    return section;
}

bool SectionFile::is_complete(const StoredSection& section) const try {
    payload(section);
    return true;
} catch (const InputError&) {
    // A sound end section finishes with zeros too, so there they prove nothing.
    const bool is_end = section.head.kind == SectionKind::end;
    if (is_blank_from(is_end ? section.offset + sizeof section.head : section.end() - 1)) return false;
    throw;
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
    const std::lock_guard lock(source_->mutex);
    if (!source_->fill(offset, bytes)) throw InputError("cannot read byte {}", offset);
    return bytes;
}

bool SectionFile::is_blank_from(std::uint64_t offset) const {
    for (; offset < size_; offset += search_stride_bytes) {
        const Bytes bytes = read(offset, std::min(search_stride_bytes, size_ - offset));
        if (std::ranges::any_of(bytes, [](std::uint8_t byte) { return byte != 0; })) return false;
    }
    return true;
}

bool SectionFile::has_section_after(std::uint64_t offset) const {
    SectionHead head;
    for (std::uint64_t start = offset + 1; start < size_; start += search_stride_bytes) {
        const Bytes bytes = read(start, std::min(search_stride_bytes + sizeof head, size_ - start));
        for (std::size_t at = 0; at + sizeof head <= bytes.size(); ++at) {
            std::memcpy(&head, &bytes[at], sizeof head);
            const auto kind = static_cast<std::uint32_t>(head.kind);
            if (kind != 0 && kind < 256 && head.head_checksum == head_checksum(head, start + at)) return true;
        }
    }
    return false;
}

}  // namespace rubble
