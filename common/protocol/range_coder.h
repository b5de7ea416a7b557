#pragma once

#include <bit>
#include <cstdint>

#include "common/core/bytes.h"

// An adaptive binary range coder. The encoder and the decoder have the same calls, each of which takes the
// value to write and returns the value that was written or read. One function template over the two then
// defines a format, and its directions cannot drift apart.
namespace rubble {

/// The chance that a bit is 0, in 4,096ths.
using Probability = std::uint16_t;

inline constexpr int probability_bits = 12;
inline constexpr Probability even_probability = 1 << (probability_bits - 1);

constexpr void learn(Probability& probability, bool bit) {
    constexpr int rate_shift = 5;
    const int fall = probability >> rate_shift;
    const int rise = ((1 << probability_bits) - probability) >> rate_shift;
    probability += rise - ((rise + fall) & -static_cast<int>(bit));
}

inline constexpr std::uint32_t least_coder_range = 1 << 24;

class RangeEncoder {
public:
    static constexpr bool knows_values = true;

    /// Room for a usual group.
    RangeEncoder() { bytes_.reserve(88); }

    /// A storm spends more time here than anywhere else. No processor can guess `value`, so it is a mask.
    [[gnu::always_inline]] bool bit(Probability& probability, bool value) {
        const std::uint32_t bound = (range_ >> probability_bits) * probability;
        const std::uint32_t if_set = 0 - static_cast<std::uint32_t>(value);
        low_ += bound & if_set;
        range_ = bound + ((range_ - 2 * bound) & if_set);
        learn(probability, value);
        if (range_ < least_coder_range) renormalise();
        return value;
    }

    /// As short as it can be, given that a decoder reads zeros past the end.
    Bytes finish() {
        std::uint64_t mask = 0xFFFFFFFF;
        while (((low_ + mask) & ~mask) >= low_ + range_) mask >>= 8;
        low_ = (low_ + mask) & ~mask;
        for (int i = 0; i < 4; ++i) shift_out();
        while (!bytes_.empty() && bytes_.back() == 0) bytes_.pop_back();
        return std::move(bytes_);
    }

private:
    [[gnu::noinline]] void renormalise() {
        for (; range_ < least_coder_range; range_ <<= 8) shift_out();
    }

    void shift_out() {
        if (low_ >> 32 != 0) {
            for (auto byte = bytes_.rbegin(); ++*byte == 0;) ++byte;
        }
        bytes_.push_back(static_cast<std::uint8_t>(low_ >> 24));
        low_ = (low_ & 0xFFFFFF) << 8;
    }

    Bytes bytes_;
    std::uint64_t low_ = 0;
    std::uint32_t range_ = 0xFFFFFFFF;
};

/// Any bytes decode to something.
class RangeDecoder {
public:
    static constexpr bool knows_values = false;

    explicit RangeDecoder(ByteView bytes) : bytes_(bytes) {
        for (int i = 0; i < 4; ++i) shift_in();
    }

    bool bit(Probability& probability, bool /*unknown*/) {
        const std::uint32_t bound = (range_ >> probability_bits) * probability;
        const bool value = code_ >= bound;
        code_ -= value ? bound : 0;
        range_ = value ? range_ - bound : bound;
        learn(probability, value);
        while (range_ < least_coder_range) {
            shift_in();
            range_ <<= 8;
        }
        return value;
    }

private:
    void shift_in() { code_ = code_ << 8 | (next_ < bytes_.size() ? bytes_[next_++] : 0); }

    ByteView bytes_;
    std::size_t next_ = 0;
    std::uint32_t code_ = 0;
    std::uint32_t range_ = 0xFFFFFFFF;
};

/// `count` bits at even probabilities, the highest first.
template <typename Coder>
std::uint32_t code_bits(Coder& coder, int count, std::uint32_t value) {
    std::uint32_t result = 0;
    while (count-- > 0) {
        Probability even = even_probability;
        result = result << 1 | (coder.bit(even, (value >> count & 1) != 0) ? 1 : 0);
    }
    return result;
}

/// A number from 1 up: how many bits follow its highest, in unary, and then those bits. Each step of the
/// unary count has a chance of its own, until the last, which serves all the rest.
template <typename Coder>
std::uint32_t code_magnitude(Coder& coder, std::span<Probability> steps, std::uint32_t value) {
    std::size_t count = 0;
    while (count < 31 && coder.bit(steps[std::min(count, steps.size() - 1)], value >> count > 1)) ++count;
    return 1U << count | code_bits(coder, static_cast<int>(count), value);
}

/// Whether it is not 0, then whether it is negative, then its magnitude. It needs three probabilities or
/// more.
template <typename Coder>
[[gnu::always_inline]] inline std::int32_t code_signed(Coder& coder, std::span<Probability> probabilities,
                                                       std::int32_t value) {
    if (!coder.bit(probabilities[0], value != 0)) return 0;
    const bool negative = coder.bit(probabilities[1], value < 0);
    const auto bits = static_cast<std::uint32_t>(value);
    const std::uint32_t magnitude =
        code_magnitude(coder, probabilities.subspan(2), negative ? 0 - bits : bits);
    return static_cast<std::int32_t>(negative ? 0 - magnitude : magnitude);
}

}  // namespace rubble
