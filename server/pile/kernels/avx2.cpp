#ifdef __AVX2__

#include <immintrin.h>

#include "server/pile/kernels/table.h"

namespace rubble::pile {
namespace {

struct EightLanes {
    static constexpr std::size_t width = 8;
    using Float = float __attribute__((vector_size(32)));
    using Int = std::int32_t __attribute__((vector_size(32)));

    /// Each half on its own.
    [[gnu::always_inline]] static Quad<EightLanes> transposed(Float a, Float b, Float c, Float d) {
        const Float ab_low = _mm256_unpacklo_ps(a, b);
        const Float ab_high = _mm256_unpackhi_ps(a, b);
        const Float cd_low = _mm256_unpacklo_ps(c, d);
        const Float cd_high = _mm256_unpackhi_ps(c, d);
        return {_mm256_shuffle_ps(ab_low, cd_low, 0x44), _mm256_shuffle_ps(ab_low, cd_low, 0xEE),
                _mm256_shuffle_ps(ab_high, cd_high, 0x44), _mm256_shuffle_ps(ab_high, cd_high, 0xEE)};
    }

    template <typename Record>
    [[gnu::always_inline]] static Quad<EightLanes> gather(const Record* records, const BlockIndex* slots) {
        const auto rows = [&](int lane) {
            return _mm256_loadu2_m128(reinterpret_cast<const float*>(records + slots[lane + 4]),
                                      reinterpret_cast<const float*>(records + slots[lane]));
        };
        return transposed(rows(0), rows(1), rows(2), rows(3));
    }

    [[gnu::always_inline]] static void scatter(Motion* records, const BlockIndex* slots,
                                               const Quad<EightLanes>& quad) {
        const Quad<EightLanes> rows = transposed(quad.x, quad.y, quad.z, quad.w);
        const auto put = [&](int lane, Float two) {
            _mm256_storeu2_m128(reinterpret_cast<float*>(records + slots[lane + 4]),
                                reinterpret_cast<float*>(records + slots[lane]), two);
        };
        put(0, rows.x);
        put(1, rows.y);
        put(2, rows.z);
        put(3, rows.w);
    }

    static unsigned bits(Int mask) { return _mm256_movemask_ps(__builtin_bit_cast(Float, mask)); }
};

}  // namespace

const Kernels& avx2_kernels() {
    return kernels_of<EightLanes>;
}

}  // namespace rubble::pile

#endif
