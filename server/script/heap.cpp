#include "server/script/heap.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <system_error>

#include <sys/mman.h>

#include "server/script/script_limits.h"

namespace rubble {
namespace {

constexpr std::size_t heap_alignment = std::size_t{1} << 32;
/// A slot may be twice the size of its object.
constexpr std::size_t heap_bytes = 2 * max_script_heap_bytes;
constexpr std::size_t smallest_slot_bytes = 64;

std::size_t slot_class_for(std::size_t bytes) {
    return std::bit_width((std::max(bytes, smallest_slot_bytes) - 1) / smallest_slot_bytes);
}

/// Reserves enough addresses to hold an aligned range, and keeps only that. Pages cost nothing until used.
std::byte* map_aligned_heap() {
    constexpr std::size_t reserved = heap_alignment + heap_bytes;
    void* range = mmap(nullptr, reserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED)
        throw std::system_error(errno, std::generic_category(), "no address space for the rules");
    const std::size_t before = -reinterpret_cast<std::uintptr_t>(range) % heap_alignment;
    std::byte* base = static_cast<std::byte*>(range) + before;
    if (before > 0) munmap(range, before);
    munmap(base + heap_bytes, heap_alignment - before);
    if (mprotect(base, heap_bytes, PROT_READ | PROT_WRITE) == 0) return base;
    const int cause = errno;
    munmap(base, heap_bytes);
    throw std::system_error(cause, std::generic_category(), "no memory for the rules");
}

}  // namespace

ObjectHeap::ObjectHeap() : base_(map_aligned_heap()) {}

ObjectHeap::~ObjectHeap() {
    munmap(base_, heap_bytes);
}

void* ObjectHeap::take(std::size_t bytes) {
    const std::size_t slot_class = slot_class_for(bytes);
    if (slot_class >= free_slots_.size()) return nullptr;
    void* object = free_slots_[slot_class];
    if (object != nullptr) {
        free_slots_[slot_class] = *static_cast<void**>(object);
    } else {
        const std::size_t slot_bytes = smallest_slot_bytes << slot_class;
        if (used_bytes_ + slot_bytes > heap_bytes) return nullptr;
        object = base_ + used_bytes_;
        used_bytes_ += slot_bytes;
        serials_.resize(used_bytes_ / smallest_slot_bytes);
    }
    serials_[offset_of(object) / smallest_slot_bytes] = ++created_;
    return object;
}

void ObjectHeap::give_back(void* object, std::size_t bytes) {
    void*& first = free_slots_[slot_class_for(bytes)];
    *static_cast<void**>(object) = first;
    first = object;
}

bool ObjectHeap::holds(const void* object) const {
    return offset_of(object) < used_bytes_;
}

std::uint64_t ObjectHeap::serial_of(const void* object) const {
    return holds(object) ? serials_[offset_of(object) / smallest_slot_bytes] : 0;
}

void ObjectHeap::set_serial(const void* object, std::uint64_t serial) {
    serials_[offset_of(object) / smallest_slot_bytes] = serial;
}

std::size_t ObjectHeap::offset_of(const void* object) const {
    return reinterpret_cast<std::uintptr_t>(object) - reinterpret_cast<std::uintptr_t>(base_);
}

}  // namespace rubble
