#include "client/io/udp_socket.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <fcntl.h>
#include <fmt/core.h>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

constexpr std::size_t max_routes = 4;
constexpr int max_datagrams_a_call = 4096;
constexpr int receive_buffer_bytes = 2 << 20;

using asio::ip::udp;

/// Asio's sockets need a context, which is never run, as no call blocks. All share one, since each costs
/// three descriptors.
std::shared_ptr<asio::io_context> shared_context() {
    static const auto context = std::make_shared<asio::io_context>();
    return context;
}

udp::resolver::results_type resolve_server(std::string_view address) {
    const HostPort server = split_host_port(address);
    if (server.port == 0) throw InputError("{}: a server's port is from 1 to 65535", printable(address));
    std::error_code error;
    // With no host, it gives the loopback addresses.
    auto found =
        udp::resolver(*shared_context())
            .resolve(server.host, std::to_string(server.port), udp::resolver::numeric_service, error);
    if (!error && !found.empty()) return found;
    // Without a port it may as well be a mistyped file's name.
    if (address.find(':') == std::string_view::npos) {
        throw InputError("{} is neither a recording nor a known host", printable(address));
    }
    throw ConnectionError(
        fmt::format("cannot find the host {}: {}", printable(server.host), printable(error.message())));
}

Endpoint endpoint_from(const udp::endpoint& endpoint) {
    const asio::ip::address address = endpoint.address();
    if (address.is_v4()) return {ipv4_address(address.to_v4().to_bytes()), endpoint.port()};
    return {address.to_v6().to_bytes(), endpoint.port(),
            static_cast<std::uint32_t>(address.to_v6().scope_id())};
}

void keep_from_child_processes(udp::socket& socket) {
#ifdef _WIN32
    ::SetHandleInformation(reinterpret_cast<HANDLE>(SOCKET{socket.native_handle()}), HANDLE_FLAG_INHERIT, 0);
#else
    ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
#endif
}

/// Windows reports a datagram that was too long, or that bounced, as an error of receiving. More datagrams
/// may wait behind it.
bool concerns_one_datagram(std::error_code error) {
    return error == asio::error::message_size || error == asio::error::connection_reset ||
           error == asio::error::connection_refused || error == asio::error::network_reset;
}

}  // namespace

struct UdpSocket::Route {
    std::shared_ptr<asio::io_context> context;
    udp::socket socket;
    udp::endpoint server;

    /// Throws std::system_error.
    explicit Route(udp::endpoint to)
        : context(shared_context()), socket(*context, to.protocol()), server(std::move(to)) {
        socket.non_blocking(true);
        keep_from_child_processes(socket);
        std::error_code left_as_it_is;
        socket.set_option(udp::socket::receive_buffer_size(receive_buffer_bytes), left_as_it_is);
    }

    void send(ByteView datagram) {
        // The socket is not connected, so it goes on working when this machine's address changes.
        std::error_code one_more_lost;
        socket.send_to(asio::buffer(datagram.data(), datagram.size()), server, 0, one_more_lost);
    }

    std::vector<Bytes> receive() {
        std::vector<Bytes> datagrams;
        std::array<std::uint8_t, max_datagram_bytes + 1> buffer{};
        for (int count = 0; count < max_datagrams_a_call; ++count) {
            std::error_code error;
            const std::size_t size = socket.receive(asio::buffer(buffer), 0, error);
            if (concerns_one_datagram(error)) continue;
            if (error) break;
            datagrams.emplace_back(buffer.data(), buffer.data() + size);
        }
        return datagrams;
    }
};

UdpSocket::~UdpSocket() = default;

UdpSocket::UdpSocket(std::string_view address, const std::optional<NetworkConditions>& conditions,
                     Instant now) {
    const udp::resolver::results_type found = resolve_server(address);
    server_ = endpoint_from(found.begin()->endpoint());
    std::string failure;
    for (const auto& entry : found) {
        try {
            if (routes_.size() < max_routes) routes_.emplace_back(entry.endpoint());
        } catch (const std::system_error& error) {
            failure = error.code().message();
        }
    }
    if (routes_.empty()) throw ConnectionError("cannot open a socket: " + printable(failure));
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
        for (Route& route : routes_) route.send(datagram.bytes);
    }
}

std::vector<Bytes> UdpSocket::receive(Instant now) {
    std::vector<Bytes> datagrams;
    for (Route& route : routes_) {
        datagrams = route.receive();
        if (datagrams.empty()) continue;
        if (&route != &routes_.front()) routes_.front() = std::move(route);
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
