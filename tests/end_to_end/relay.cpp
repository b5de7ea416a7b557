#include "tests/end_to_end/relay.h"

#include <system_error>
#include <utility>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace rubble {
namespace {

sockaddr_in loopback_port(std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int open_loopback_socket() {
    const int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const sockaddr_in any_port = loopback_port(0);
    if (bind(descriptor, reinterpret_cast<const sockaddr*>(&any_port), sizeof any_port) != 0) {
        throw std::system_error(errno, std::generic_category(), "bind");
    }
    return descriptor;
}

/// Sets `sender` if anything came.
void take_in(int descriptor, NetworkSimulator& link, sockaddr_in& sender) {
    Bytes buffer(2048);
    socklen_t length = sizeof sender;
    while (true) {
        const ssize_t size = recvfrom(descriptor, buffer.data(), buffer.size(), 0,
                                      reinterpret_cast<sockaddr*>(&sender), &length);
        if (size < 0) return;
        link.send({{}, Bytes(buffer.begin(), buffer.begin() + size)}, Instant::clock::now());
    }
}

void pass_on(NetworkSimulator& link, int descriptor, const sockaddr_in& receiver) {
    while (const std::optional<Datagram> due = link.receive(Instant::clock::now())) {
        sendto(descriptor, due->bytes.data(), due->bytes.size(), 0,
               reinterpret_cast<const sockaddr*>(&receiver), sizeof receiver);
    }
}

}  // namespace

LossyRelay::LossyRelay(std::uint16_t server_port, const NetworkConditions& conditions)
    : client_side_(open_loopback_socket()), thread_(&LossyRelay::run, this, server_port, conditions) {}

LossyRelay::~LossyRelay() {
    stops_ = true;
    thread_.join();
    close(client_side_);
}

std::string LossyRelay::address() const {
    sockaddr_in own{};
    socklen_t length = sizeof own;
    getsockname(client_side_, reinterpret_cast<sockaddr*>(&own), &length);
    return "127.0.0.1:" + std::to_string(ntohs(own.sin_port));
}

void LossyRelay::run(std::uint16_t server_port, const NetworkConditions& conditions) {
    NetworkSimulator upward(conditions, Instant::clock::now(), 0);
    NetworkSimulator downward(conditions, Instant::clock::now(), 1);
    int server_side = open_loopback_socket();
    sockaddr_in client{};
    sockaddr_in ignored{};
    while (!stops_) {
        if (port_changes_.exchange(false)) close(std::exchange(server_side, open_loopback_socket()));
        take_in(client_side_, upward, client);
        take_in(server_side, downward, ignored);
        pass_on(upward, server_side, loopback_port(server_port));
        pass_on(downward, client_side_, client);
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    close(server_side);
}

}  // namespace rubble
