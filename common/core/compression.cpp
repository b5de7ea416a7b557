#include "common/core/compression.h"

#include <new>

#include <zstd.h>

#include "common/core/error.h"

namespace rubble {

Bytes compress(ByteView bytes, int level) {
    Bytes frame(ZSTD_compressBound(bytes.size()));
    const std::size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), level);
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
