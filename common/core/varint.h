#pragma once

#include <cstdint>

#include "common/core/bytes.h"
#include "common/core/error.h"

// Whole numbers in as few bytes as their size needs: 7 bits a byte from the lowest, with the top bit set in
// every byte but the last. A signed one is zigzag coded first, so that 0, -1, 1, -2 become 0, 1, 2, 3.
namespace rubble {

inline void put_varint(Bytes& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) out.push_back(static_cast<std::uint8_t>(value | 0x80));
    out.push_back(static_cast<std::uint8_t>(value));
}

inline void put_signed_varint(Bytes& out, std::int32_t value) {
    put_varint(out, static_cast<std::uint32_t>(value) << 1 ^ static_cast<std::uint32_t>(value >> 31));
}

/// Each call throws InputError where the bytes run out or a number is out of range.
class VarintReader {
public:
    VarintReader() = default;
    explicit VarintReader(ByteView bytes) : rest_(bytes) {}

    bool done() const { return rest_.empty(); }
    ByteView rest() const { return rest_; }

    /// Of up to five bytes.
    std::uint64_t next() {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 35; shift += 7) {
            const std::uint64_t byte = take(1)[0];
            value |= (byte & 0x7F) << shift;
            if (byte < 0x80) return value;
        }
        throw InputError("a number is too long");
    }

    std::int32_t next_signed() {
        const auto bits = static_cast<std::uint32_t>(next());
        return static_cast<std::int32_t>(bits >> 1 ^ (0U - (bits & 1)));
    }

    ByteView take(std::uint64_t count) {
        if (count > rest_.size()) throw InputError("a run of numbers is cut short");
        const ByteView taken = rest_.first(static_cast<std::size_t>(count));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

private:
    ByteView rest_;
};

}  // namespace rubble
