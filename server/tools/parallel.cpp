#include "server/tools/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace rubble {

namespace {

/// The cores that no job is using, besides the first caller's.
std::atomic<int> spare_cores = static_cast<int>(std::thread::hardware_concurrency()) - 1;

bool take_spare_core() {
    for (int spare = spare_cores; spare > 0;) {
        if (spare_cores.compare_exchange_weak(spare, spare - 1)) return true;
    }
    return false;
}

}  // namespace

void for_each_on_all_cores(std::size_t count, const std::function<void(std::size_t)>& job) {
    std::vector<std::exception_ptr> failures(count);
    std::atomic<std::size_t> next = 0;
    const auto run = [&](std::size_t index) {
        try {
            job(index);
        } catch (...) {
            failures[index] = std::current_exception();
        }
    };
    const auto help = [&] {
        for (std::size_t index = next++; index < count; index = next++) run(index);
        ++spare_cores;
    };
    std::vector<std::jthread> helpers;
    for (std::size_t index = next++; index < count; index = next++) {
        for (std::size_t left = count - index - 1; left > 0 && take_spare_core(); --left)
            helpers.emplace_back(help);
        run(index);
    }
    // While it waits, its own core is free for the calls that those jobs make.
    ++spare_cores;
    helpers.clear();
    --spare_cores;
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

}  // namespace rubble
