#pragma once

#include <cstddef>
#include <cstdint>

// A kernel is a template over one of these sets of lanes. All that it calls must be a template over them too:
// the linker keeps one copy of an inline function, and that might be the one compiled for AVX2.
namespace rubble::pile {

/// The four numbers of a Place, Shape or Motion, for each lane.
template <typename Lanes>
struct Quad {
    typename Lanes::Float x, y, z, w;
};

struct PlainLanes {
    static constexpr std::size_t width = 1;
    using Float = float;
    using Int = std::int32_t;

    template <typename Record>
    static Quad<PlainLanes> gather(const Record* records, const std::uint32_t* slots) {
        return __builtin_bit_cast(Quad<PlainLanes>, records[*slots]);
    }
    template <typename Record>
    static void scatter(Record* records, const std::uint32_t* slots, const Quad<PlainLanes>& quad) {
        records[*slots] = {quad.x, quad.y, quad.z, quad.w};
    }
    static unsigned bits(Int mask) { return mask != 0 ? 1 : 0; }
};

using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

template <typename Lanes>
struct LaneMath {
    using Float = typename Lanes::Float;
    using Int = typename Lanes::Int;

    template <typename Vector, typename Number>
    [[gnu::always_inline]] static Vector load_as(const Number* from) {
        Vector vector;
        __builtin_memcpy(&vector, from, sizeof vector);
        return vector;
    }
    [[gnu::always_inline]] static Float load(const float* from) { return load_as<Float>(from); }
    [[gnu::always_inline]] static Int load(const std::int32_t* from) { return load_as<Int>(from); }
    [[gnu::always_inline]] static void store(float* to, Float value) {
        __builtin_memcpy(to, &value, sizeof value);
    }
    [[gnu::always_inline]] static Float all(float value) { return value - Float{}; }
    [[gnu::always_inline]] static Float min(Float a, Float b) { return a < b ? a : b; }
    [[gnu::always_inline]] static Float max(Float a, Float b) { return a > b ? a : b; }
    [[gnu::always_inline]] static Float clamp(Float value, Float low, Float high) {
        return min(max(value, low), high);
    }
    [[gnu::always_inline]] static Float abs(Float value) {
        return __builtin_bit_cast(Float, __builtin_bit_cast(Int, value) & INT32_MAX);
    }
    /// `value`, negated where `sign` is negative.
    [[gnu::always_inline]] static Float signed_by(Float value, Float sign) {
        return __builtin_bit_cast(
            Float, __builtin_bit_cast(Int, value) ^ (__builtin_bit_cast(Int, sign) & INT32_MIN));
    }
};

}  // namespace rubble::pile
