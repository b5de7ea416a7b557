#pragma once

#include "common/core/bytes.h"
#include "common/core/error.h"

// Integers in as few bytes as their size needs: the "numbers" of schema/recording.fbs.
namespace rubble {

constexpr std::int32_t wrapping_sum(std::int32_t a, std::int32_t b) {
    return static_cast<std::int32_t>(std::int64_t{a} + b);
}

constexpr std::int32_t wrapping_difference(std::int32_t a, std::int32_t b) {
    return static_cast<std::int32_t>(std::int64_t{a} - b);
}

inline void put_number(Bytes& out, std::int32_t number) {
    auto bits = static_cast<std::uint32_t>(number) << 1 ^ static_cast<std::uint32_t>(number >> 31);
    for (; bits >= 0x80; bits >>= 7) out.push_back(static_cast<std::uint8_t>(bits | 0x80));
    out.push_back(static_cast<std::uint8_t>(bits));
}

/// Throws InputError where the bytes run out or a number is out of range.
class NumberReader {
public:
    NumberReader() = default;
    explicit NumberReader(ByteView bytes) : rest_(bytes) {}

    std::int32_t next() {
        std::uint32_t bits = 0;
        for (int shift = 0; shift < 35 && !rest_.empty(); shift += 7) {
            const std::uint32_t byte = rest_.front();
            rest_ = rest_.subspan(1);
            bits |= (byte & 0x7F) << shift;
            if (byte < 0x80) return static_cast<std::int32_t>(bits >> 1 ^ (0U - (bits & 1)));
        }
        throw InputError("a number is malformed");
    }

    std::size_t next_below(std::size_t limit) {
        const std::size_t number = static_cast<std::uint32_t>(next());
        if (number >= limit) throw InputError("a count or an index is out of range");
        return number;
    }

private:
    ByteView rest_;
};

}  // namespace rubble
