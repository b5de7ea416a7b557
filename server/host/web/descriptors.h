#pragma once

#include <algorithm>
#include <cstddef>

#include <sys/resource.h>

namespace rubble {

/// No one kind of peer may hold more than a quarter of the process's descriptors.
inline std::size_t within_descriptor_share(std::size_t connections) {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    return std::min<std::size_t>(connections, limit.rlim_cur / 4);
}

}  // namespace rubble
