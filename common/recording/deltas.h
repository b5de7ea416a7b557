#pragma once

#include <cstdint>

#include "common/core/varint.h"

// What the tracks' delta codes share.
namespace rubble {

constexpr std::int32_t wrapping_sum(std::int32_t a, std::int32_t b) {
    return static_cast<std::int32_t>(std::int64_t{a} + b);
}

constexpr std::int32_t wrapping_difference(std::int32_t a, std::int32_t b) {
    return static_cast<std::int32_t>(std::int64_t{a} - b);
}

/// A count or an index below `limit`, which the tracks store as signed numbers. Throws InputError.
inline std::size_t read_index(VarintReader& reader, std::size_t limit) {
    const std::size_t number = static_cast<std::uint32_t>(reader.next_signed());
    if (number >= limit) throw InputError("a count or an index is out of range");
    return number;
}

}  // namespace rubble
