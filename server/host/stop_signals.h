#pragma once

#include <functional>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>

#include "common/core/time.h"

namespace rubble {

/// Hears SIGINT and SIGTERM on a thread of its own, and from then on holds the process to a deadline:
/// whatever is stuck, it ends with status 1 by `timeout` after the signal, or after the drain that SIGTERM
/// begins.
class StopSignals {
public:
    /// 10 s for the clients, and the rest for the disk, the reports and Agones.
    static constexpr Duration timeout = std::chrono::seconds(20);

    /// `heard` gets each signal's number, and must not wait.
    StopSignals(Duration drain, std::function<void(int)> heard);
    ~StopSignals() { io_.stop(); }

private:
    void await(Duration drain);

    std::function<void(int)> heard_;
    boost::asio::io_context io_{1};
    boost::asio::signal_set signals_;
    std::jthread thread_;
};

}  // namespace rubble
