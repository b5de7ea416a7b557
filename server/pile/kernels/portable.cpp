#include "server/pile/kernels/table.h"

namespace rubble::pile {
namespace {

/// The compiler makes SSE2 or NEON of these.
struct FourLanes {
    static constexpr std::size_t width = 4;
    using Float = Float4;
    using Int = Int4;

    [[gnu::always_inline]] static Quad<FourLanes> transposed(Float a, Float b, Float c, Float d) {
        const Float ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
        const Float ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
        const Float cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
        const Float cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
        return {__builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5),
                __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7),
                __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5),
                __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7)};
    }

    template <typename Record>
    [[gnu::always_inline]] static Quad<FourLanes> gather(const Record* records, const BlockIndex* slots) {
        const auto row = [&](int lane) { return LaneMath<FourLanes>::load_as<Float>(records + slots[lane]); };
        return transposed(row(0), row(1), row(2), row(3));
    }

    [[gnu::always_inline]] static void scatter(Motion* records, const BlockIndex* slots,
                                               const Quad<FourLanes>& quad) {
        const Quad<FourLanes> rows = transposed(quad.x, quad.y, quad.z, quad.w);
        const auto put = [&](int lane, Float row) {
            __builtin_memcpy(static_cast<void*>(records + slots[lane]), &row, sizeof row);
        };
        put(0, rows.x);
        put(1, rows.y);
        put(2, rows.z);
        put(3, rows.w);
    }

    static unsigned bits(Int mask) {
#ifdef __SSE2__
        return __builtin_ia32_movmskps(__builtin_bit_cast(Float, mask));
#else
        const Int each = mask & Int{1, 2, 4, 8};
        return each[0] | each[1] | each[2] | each[3];
#endif
    }
};

}  // namespace

const Kernels& plain_kernels() {
    return kernels_of<PlainLanes>;
}

const Kernels& vector_kernels() {
    return kernels_of<FourLanes>;
}

}  // namespace rubble::pile
