#include "server/host/levels/next_levels.h"

#include <fmt/core.h>

#include "common/core/text.h"

namespace rubble {

void NextLevels::request(const std::string& room, const std::string& level) {
    const std::lock_guard lock(mutex_);
    if (wanted_.insert_or_assign(room, level).second) work_.add(room, [this, room] { load_for(room); });
}

void NextLevels::load_for(const std::string& room) {
    std::unique_lock lock(mutex_);
    const std::string level = wanted_.extract(room).mapped();
    lock.unlock();
    const std::shared_ptr<HostedRoom> hosted = server_.rooms.find(room);
    if (!hosted) return;
    try {
        RoomDirectory::queue_level(*hosted, server_.levels.load(level), level);
    } catch (const std::exception& error) {
        lock.lock();
        failures_.write(std::chrono::steady_clock::now(), ignored_level_text(level, error), room);
    }
}

}  // namespace rubble
