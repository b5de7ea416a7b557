#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <thread>
#include <vector>

#include <boost/asio/io_context.hpp>

#include "server/host/rooms/room_directory.h"

namespace rubble {

/// The threads that tick the rooms. Each room that is awake has a timer, and any thread plays its tick when
/// that is due.
///
/// A tick cannot be interrupted, and rules can make one last as long as they like, so a fixed number of
/// threads would let a few slow rooms starve the rest. While there are slow rooms the pool therefore has
/// spare threads, and the system shares the cores out among them. balance() adds those well within the time
/// that a late room can catch up.
class TickPool {
public:
    ~TickPool() { stop(); }

    /// Ticks the room from now on, whenever it is awake. Any thread may call it.
    void add(const std::shared_ptr<HostedRoom>& room);

    // One thread calls these.

    void start(unsigned threads);
    /// Fits the number of spare threads to the slow ones among `rooms`. Call it every `balance_interval`.
    void balance(const RoomDirectory::Rooms& rooms, Instant now);
    /// Waits for the ticks that have begun.
    void stop();

    static constexpr Duration balance_interval = std::chrono::milliseconds(50);

private:
    void run_spare(std::size_t place);

    boost::asio::io_context io_;
    std::vector<std::jthread> threads_;
    /// The spare at each place below `wanted_spares_` runs, and the others end.
    std::vector<std::future<void>> spares_;
    std::atomic<std::size_t> wanted_spares_ = 0;
};

}  // namespace rubble
