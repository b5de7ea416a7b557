#include "server/host/shared_state.h"

#include <algorithm>

namespace rubble {

SharedState::SharedState(const ServerConfig& server_config, RoomServices services,
                         RoomDirectory::Starter start)
    : config(server_config),
      rooms(config, std::move(services), std::move(start)),
      public_key_(server_public_key(config.listener.secret_key)) {}

void SharedState::publish(const ListenerStats& listener, Instant now) {
    const std::lock_guard lock(mutex_);
    listener_ = listener;
    published_at_ = now;
}

bool SharedState::healthy(Instant now) const {
    constexpr Duration stuck_after = std::chrono::seconds(5);
    // Resuming a long match takes a while, and no loop runs until then.
    if (phase == ServerPhase::starting) return true;
    const bool rooms_tick =
        std::ranges::all_of(rooms.all(), [&](const auto& room) { return room->lateness(now) < stuck_after; });
    const std::lock_guard lock(mutex_);
    return rooms_tick && now - published_at_ < stuck_after;
}

int SharedState::players() const {
    int count = 0;
    for (const auto& room : rooms.all()) count += room->players();
    return count;
}

ServerReport SharedState::report(const RoomDirectory::Rooms& of) const {
    ServerReport report{phase, std::chrono::steady_clock::now() - started_, public_key_,
                        config.listener.password.has_value(), config.listener.token_key.has_value()};
    for (const auto& room : of) {
        if (!room->closing()) report.rooms.push_back(room->report());
    }
    const std::lock_guard lock(mutex_);
    report.listener = listener_;
    return report;
}

}  // namespace rubble
