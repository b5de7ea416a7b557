#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "common/core/bytes.h"
#include "common/core/geometry.h"

namespace rubble {

static_assert(std::endian::native == std::endian::little, "hashes and files assume little-endian memory");

/// XXH3, 64 bits. It finds accidents, not forgeries.
std::uint64_t hash_bytes(ByteView bytes, std::uint64_t seed = 0);

/// Sixteen lower-case hexadecimal digits.
std::string hash_text(std::uint64_t hash);

/// Hashes values one at a time, so that a struct's padding never counts.
class Hasher {
public:
    template <typename... Values>
    Hasher& add(const Values&... values) {
        (add_one(values), ...);
        return *this;
    }

    template <typename Number>
        requires std::is_arithmetic_v<Number>
    Hasher& add_array(std::span<const Number> numbers) {
        state_ =
            hash_bytes({reinterpret_cast<const std::uint8_t*>(numbers.data()), numbers.size_bytes()}, state_);
        return *this;
    }

    std::uint64_t value() const { return mixed(mixed(state_)); }

private:
    static constexpr std::uint64_t mixed(std::uint64_t bits) {
        bits *= 0xD6E8FEB86659FD93;
        return bits ^ (bits >> 32);
    }

    template <typename Integer>
        requires std::is_integral_v<Integer> || std::is_enum_v<Integer>
    void add_one(Integer value) {
        state_ = mixed(state_ + 0x9E3779B97F4A7C15 + static_cast<std::uint64_t>(value));
    }
    void add_one(float value) { add_one(std::bit_cast<std::uint32_t>(value)); }
    void add_one(double value) { add_one(std::bit_cast<std::uint64_t>(value)); }
    void add_one(Pixel value) { add(value.x, value.y); }
    void add_one(Vec2 value) { add(value.x, value.y); }
    void add_one(std::string_view text) { state_ = hash_bytes(bytes_of(text), state_); }

    std::uint64_t state_ = 0;
};

}  // namespace rubble
