#include "common/recording/section.h"

#include <algorithm>
#include <cstddef>

#include "common/core/compression.h"
#include "common/core/hash.h"
#include "common/recording/summary.h"

namespace rubble {
namespace {

template <typename Plain>
ByteView memory_of(const Plain& value) {
    return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

}  // namespace

std::uint32_t head_checksum(const SectionHead& head, std::uint64_t offset) {
    return static_cast<std::uint32_t>(
        hash_bytes(memory_of(head).first(offsetof(SectionHead, head_checksum)), offset));
}

Bytes seal_section(const Section& section, std::uint64_t file_bytes) {
    const Bytes payload = compress(section.content);
    const std::size_t preamble_bytes = file_bytes == 0 ? recording_preamble_bytes : 0;
    SectionHead head{section.kind, section.last_tick, hash_bytes(payload),
                     static_cast<std::uint32_t>(payload.size())};
    head.head_checksum = head_checksum(head, file_bytes + preamble_bytes);

    Bytes sealed(preamble_bytes + sizeof head + payload.size());
    auto next = sealed.begin();
    const auto append = [&](ByteView bytes) { next = std::ranges::copy(bytes, next).out; };
    if (file_bytes == 0) {
        append(recording_signature);
        append(memory_of(recording_format_version));
    }
    append(memory_of(head));
    append(payload);
    return sealed;
}

}  // namespace rubble
