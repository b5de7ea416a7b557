#include "server/host/http/map_cache.h"

#include "common/core/png.h"
#include "server/host/http/thumbnail.h"

namespace rubble {

std::string MapCache::png_of(const std::shared_ptr<HostedRoom>& room) {
    constexpr Duration lifetime = std::chrono::milliseconds(500);
    const std::uint64_t match = room->report().stats.matches;
    {
        const std::lock_guard lock(mutex_);
        const Instant now = std::chrono::steady_clock::now();
        std::erase_if(entries_, [&](const auto& entry) { return now - entry.second.drawn_at > lifetime; });
        const auto entry = entries_.find(room);
        if (entry != entries_.end() && entry->second.match == match) return entry->second.png;
    }
    Image image;
    room->inspect([&](const Room& shown) { image = draw_thumbnail(shown.simulation()); });
    // Encoding under the lock keeps it to one core, whatever the number of rooms.
    const std::lock_guard lock(mutex_);
    std::string png(text_of(encode_png(image)));
    entries_[room] = {std::chrono::steady_clock::now(), match, png};
    return png;
}

}  // namespace rubble
