#pragma once

#include <atomic>
#include <thread>

#include "common/net/network_simulator.h"

namespace rubble {

/// Passes one client's datagrams to a server on loopback and back, through a bad network, on its own thread.
class LossyRelay {
public:
    LossyRelay(std::uint16_t server_port, const NetworkConditions& conditions);
    ~LossyRelay();

    /// For the client to connect.
    std::string address() const;
    /// From now on the server sees the client on another port, as when a router forgets it.
    void change_port() { port_changes_ = true; }

private:
    void run(std::uint16_t server_port, const NetworkConditions& conditions);

    int client_side_;
    std::atomic<bool> port_changes_ = false;
    std::atomic<bool> stops_ = false;
    std::thread thread_;
};

}  // namespace rubble
