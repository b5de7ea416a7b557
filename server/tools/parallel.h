#pragma once

#include <cstddef>
#include <functional>

namespace rubble {

/// Calls `job` with each index below `count`, the lowest first, on a thread for each core. Once all have
/// returned, it passes on what the lowest that threw has thrown. A job may call it again: all calls share the
/// cores.
void for_each_on_all_cores(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace rubble
