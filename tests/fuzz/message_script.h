#pragma once

#include <functional>

#include "common/core/bytes.h"

namespace rubble {

/// Reads a fuzzer's input as a run of messages, each after a byte for its kind and two for its length.
inline void for_each_scripted_message(ByteView rest,
                                      const std::function<void(int kind, const Bytes&)>& visit) {
    while (rest.size() >= 3) {
        const ByteView message =
            rest.subspan(3, std::min<std::size_t>(rest[1] | rest[2] << 8, rest.size() - 3));
        visit(rest[0], Bytes(message.begin(), message.end()));
        rest = rest.subspan(3 + message.size());
    }
}

}  // namespace rubble
