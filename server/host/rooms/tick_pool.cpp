#include "server/host/rooms/tick_pool.h"

#include <algorithm>
#include <system_error>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

namespace rubble {
namespace {

/// One tick a turn, so that a room that is catching up lets the others in between.
void tick_until_asleep(const std::shared_ptr<HostedRoom>& room,
                       const std::shared_ptr<boost::asio::steady_timer>& timer) {
    const std::optional<Instant> due = room->tick();
    if (!due) return;
    timer->expires_at(*due);
    timer->async_wait([room, timer](std::error_code) { tick_until_asleep(room, timer); });
}

}  // namespace

void TickPool::add(const std::shared_ptr<HostedRoom>& room) {
    room->on_wake([this, weak = std::weak_ptr(room)] {
        boost::asio::post(io_, [this, awake = weak.lock()] {
            tick_until_asleep(awake, std::make_shared<boost::asio::steady_timer>(io_));
        });
    });
    room->wake();
}

void TickPool::start(unsigned threads) {
    while (threads_.size() < threads)
        threads_.emplace_back([this, work = boost::asio::make_work_guard(io_)] { io_.run(); });
}

void TickPool::balance(const RoomDirectory::Rooms& rooms, Instant now) {
    const auto slow = static_cast<std::size_t>(
        std::ranges::count_if(rooms, [now](const auto& room) { return room->is_slow(now); }));
    // A room is known to be slow only once it has a thread. Two spares for each let the pool grow
    // exponentially when many turn slow at once, as rooms with the same rules may.
    const std::size_t wanted = std::min(2 * slow, rooms.size() - std::min(rooms.size(), threads_.size()));
    wanted_spares_ = wanted;
    spares_.resize(std::max(spares_.size(), wanted));
    try {
        for (std::size_t place = 0; place < wanted; ++place) {
            std::future<void>& spare = spares_[place];
            if (!spare.valid() || spare.wait_for(Duration()) == std::future_status::ready)
                spare = std::async(std::launch::async, [this, place] { run_spare(place); });
        }
    } catch (const std::system_error&) {
        // The system has no thread to give, so the rooms share those that there are.
    }
}

void TickPool::run_spare(std::size_t place) {
    while (place < wanted_spares_ && !io_.stopped()) io_.run_for(std::chrono::seconds(1));
}

void TickPool::stop() {
    io_.stop();
    threads_.clear();
    spares_.clear();
}

}  // namespace rubble
