#include "common/core/compression.h"

#include <memory>
#include <new>

#include <zstd.h>

#include "common/core/error.h"

namespace rubble {

Bytes compress(ByteView bytes, int level) {
    Bytes frame(ZSTD_compressBound(bytes.size()));
    // Making a context costs more than compressing a short message. That of a long one is too large to keep.
    constexpr std::size_t max_short_bytes = 4096;
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> kept(ZSTD_createCCtx(),
                                                                                 ZSTD_freeCCtx);
    const std::size_t size =
        kept && bytes.size() <= max_short_bytes
            ? ZSTD_compressCCtx(kept.get(), frame.data(), frame.size(), bytes.data(), bytes.size(), level)
            : ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    frame.resize(size);
    frame.shrink_to_fit();
    return frame;
}

Bytes decompress(ByteView frame, std::size_t max_bytes) {
    const auto stated = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (stated == ZSTD_CONTENTSIZE_ERROR || stated == ZSTD_CONTENTSIZE_UNKNOWN) {
        throw InputError("the compressed data is damaged");
    }
    if (stated > max_bytes) {
        throw InputError("the data unpacks to {} bytes, and the limit is {}", stated, max_bytes);
    }
    Bytes bytes(stated);
    const std::size_t size = ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size());
    if (ZSTD_isError(size) != 0) {
        throw InputError("the compressed data is damaged ({})", ZSTD_getErrorName(size));
    }
    return bytes;
}

}  // namespace rubble
