#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace rubble {

/// The home of a script's tables, functions and coroutines. Lua hashes them by the low 32 bits of their
/// address, which shows in `#` and in the memory that a table takes. Here those bits are the same in every
/// run.
class ObjectHeap {
public:
    ObjectHeap();
    ObjectHeap(const ObjectHeap&) = delete;
    ObjectHeap& operator=(const ObjectHeap&) = delete;
    ~ObjectHeap();

    /// Null when it is full.
    void* take(std::size_t bytes);
    void give_back(void* object, std::size_t bytes);

    bool holds(const void* object) const;
    /// Counts from 1 in order of creation. Whatever lives elsewhere has 0.
    std::uint64_t serial_of(const void* object) const;
    /// Makes the next serial follow `last`, and returns the one that it would have followed.
    std::uint64_t continue_from(std::uint64_t last) { return std::exchange(created_, last); }

private:
    std::size_t offset_of(const void* object) const;

    std::byte* base_ = nullptr;
    std::size_t used_bytes_ = 0;
    /// For each power of two from the smallest slot up, the first of a list that runs through the free slots.
    std::array<void*, 7> free_slots_{};
    std::vector<std::uint64_t> serials_;
    std::uint64_t created_ = 0;
};

}  // namespace rubble
