#include "client/io/udp_socket.h"

#include <bit>
#include <cstring>
#include <memory>
#include <utility>

#include <fmt/core.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

constexpr std::size_t max_routes = 4;
constexpr int max_datagrams_a_call = 4096;
constexpr int receive_buffer_bytes = 2 << 20;

using AddressList = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

AddressList resolve_server(std::string_view address) {
    const HostPort server = split_host_port(address);
    if (server.port == 0) throw InputError("{}: a server's port is from 1 to 65535", printable(address));
    addrinfo hints{};
    hints.ai_socktype = SOCK_DGRAM;
    hints.ai_flags = AI_NUMERICSERV;
    addrinfo* list = nullptr;
    // With no host, it gives the loopback addresses.
    const int error = getaddrinfo(server.host.empty() ? nullptr : server.host.c_str(),
                                  std::to_string(server.port).c_str(), &hints, &list);
    if (error != 0) {
        // Without a port it may as well be a mistyped file's name.
        if (address.find(':') == std::string_view::npos) {
            throw InputError("{} is neither a recording nor a known host", printable(address));
        }
        throw ConnectionError(
            fmt::format("cannot find the host {}: {}", printable(server.host), gai_strerror(error)));
    }
    return {list, freeaddrinfo};
}

Endpoint endpoint_from(const addrinfo& entry) {
    Endpoint endpoint;
    if (entry.ai_family == AF_INET) {
        const auto* address = reinterpret_cast<const sockaddr_in*>(entry.ai_addr);
        endpoint.address = ipv4_address(std::bit_cast<std::array<std::uint8_t, 4>>(address->sin_addr));
        endpoint.port = ntohs(address->sin_port);
    } else {
        const auto* address = reinterpret_cast<const sockaddr_in6*>(entry.ai_addr);
        endpoint = {std::bit_cast<Address>(address->sin6_addr), ntohs(address->sin6_port),
                    address->sin6_scope_id};
    }
    return endpoint;
}

}  // namespace

UdpSocket::Route::Route(Route&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), address_(std::move(other.address_)) {}

UdpSocket::Route& UdpSocket::Route::operator=(Route&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(address_, other.address_);
    return *this;
}

UdpSocket::Route::~Route() {
    if (descriptor_ >= 0) close(descriptor_);
}

void UdpSocket::Route::send(ByteView datagram) const {
    // The socket is not connected, so it goes on working when this machine's address changes. A failure is
    // one more lost datagram.
    sendto(descriptor_, datagram.data(), datagram.size(), 0,
           reinterpret_cast<const sockaddr*>(address_.data()), static_cast<socklen_t>(address_.size()));
}

std::vector<Bytes> UdpSocket::Route::receive() const {
    std::vector<Bytes> datagrams;
    std::array<std::uint8_t, max_datagram_bytes + 1> buffer{};
    for (int count = 0; count < max_datagrams_a_call; ++count) {
        const ssize_t size = recv(descriptor_, buffer.data(), buffer.size(), 0);
        if (size < 0) break;
        datagrams.emplace_back(buffer.begin(), buffer.begin() + size);
    }
    return datagrams;
}

UdpSocket::UdpSocket(std::string_view address, const std::optional<NetworkConditions>& conditions,
                     Instant now) {
    const AddressList list = resolve_server(address);
    server_ = endpoint_from(*list);
    for (const addrinfo* entry = list.get(); entry != nullptr && routes_.size() < max_routes;
         entry = entry->ai_next) {
        const int descriptor = socket(entry->ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (descriptor < 0) continue;
        setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &receive_buffer_bytes, sizeof receive_buffer_bytes);
        routes_.emplace_back(
            descriptor, ByteView(reinterpret_cast<const std::uint8_t*>(entry->ai_addr), entry->ai_addrlen));
    }
    if (routes_.empty()) throw ConnectionError(fmt::format("cannot open a socket: {}", std::strerror(errno)));
    if (!conditions) return;
    outward_.emplace(*conditions, now, 0);
    inward_.emplace(*conditions, now, 1);
}

void UdpSocket::send(Outbox outbox, Instant now) {
    if (outward_) {
        for (Datagram& datagram : std::exchange(outbox, {})) outward_->send(std::move(datagram), now);
        while (std::optional<Datagram> due = outward_->receive(now)) outbox.push_back(std::move(*due));
    }
    for (const Datagram& datagram : outbox) {
        for (const Route& route : routes_) route.send(datagram.bytes);
    }
}

std::vector<Bytes> UdpSocket::receive(Instant now) {
    std::vector<Bytes> datagrams;
    for (Route& route : routes_) {
        datagrams = route.receive();
        if (datagrams.empty()) continue;
        std::swap(routes_.front(), route);
        routes_.erase(routes_.begin() + 1, routes_.end());
        break;
    }
    if (inward_) {
        for (Bytes& bytes : std::exchange(datagrams, {})) inward_->send({server_, std::move(bytes)}, now);
        while (std::optional<Datagram> due = inward_->receive(now))
            datagrams.push_back(std::move(due->bytes));
    }
    return datagrams;
}

}  // namespace rubble
