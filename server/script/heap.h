#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace rubble {

/// Holds a script's tables, functions and coroutines, and numbers them in order of creation. Lua hashes them
/// by the low 32 bits of their address, which decides when a table is rebuilt. Here those bits are the same
/// in every run, so even a script that meets the guards on wasted memory replays alike.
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
    std::uint64_t last_serial() const { return created_; }

    /// For restoring. The object must be one that it holds.
    void set_serial(const void* object, std::uint64_t serial);
    void set_last_serial(std::uint64_t serial) { created_ = serial; }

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
