#include "server/host/udp/datagram_io.h"

#include <algorithm>
#include <cstring>

namespace rubble {

namespace {

constexpr int socket_buffer_bytes = 4 << 20;
constexpr std::size_t ipv4_at = sizeof(Address) - sizeof(in_addr);

/// What one mmsghdr points to.
struct MessageParts {
    sockaddr_in6 address;
    iovec data;
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo))> control;

    msghdr header() { return {&address, sizeof(address), &data, 1, control.data(), control.size(), 0}; }
};

template <typename Value>
void set_control(msghdr& message, int level, int type, const Value& value) {
    cmsghdr* control = CMSG_FIRSTHDR(&message);
    control->cmsg_len = CMSG_LEN(sizeof(value));
    control->cmsg_level = level;
    control->cmsg_type = type;
    std::memcpy(CMSG_DATA(control), &value, sizeof(value));
    message.msg_controllen = CMSG_SPACE(sizeof(value));
}

/// Linux takes an IPv4 address on a dual-stack socket too, so only the peer's family matters.
msghdr outgoing_message(const Datagram& datagram, MessageParts& parts) {
    const Endpoint& peer = datagram.peer;
    parts = {.data = {const_cast<std::uint8_t*>(datagram.bytes.data()), datagram.bytes.size()}};
    msghdr message = parts.header();
    if (is_ipv4(peer.address)) {
        sockaddr_in address{AF_INET, htons(peer.port)};
        std::memcpy(&address.sin_addr, &peer.address[ipv4_at], sizeof(in_addr));
        std::memcpy(&parts.address, &address, sizeof(address));
        in_pktinfo source{};
        std::memcpy(&source.ipi_spec_dst, &peer.local[ipv4_at], sizeof(in_addr));
        set_control(message, IPPROTO_IP, IP_PKTINFO, source);
    } else {
        parts.address = {.sin6_family = AF_INET6, .sin6_port = htons(peer.port), .sin6_scope_id = peer.scope};
        std::memcpy(&parts.address.sin6_addr, peer.address.data(), sizeof(Address));
        in6_pktinfo source{};
        std::memcpy(&source.ipi6_addr, peer.local.data(), sizeof(Address));
        set_control(message, IPPROTO_IPV6, IPV6_PKTINFO, source);
    }
    return message;
}

Address local_address_of(const msghdr& message) {
    Address local{};
    const cmsghdr* control = CMSG_FIRSTHDR(&message);
    if (control != nullptr && control->cmsg_type == IPV6_PKTINFO) {
        std::memcpy(local.data(), CMSG_DATA(control) + offsetof(in6_pktinfo, ipi6_addr), sizeof(Address));
    } else if (control != nullptr && control->cmsg_type == IP_PKTINFO) {
        local = ipv4_address({});
        std::memcpy(&local[ipv4_at], CMSG_DATA(control) + offsetof(in_pktinfo, ipi_spec_dst),
                    sizeof(in_addr));
    }
    return local;
}

}  // namespace

void prepare_socket(int socket) {
    const int on = 1;
    // The system may grant less, which only makes bursts lossier.
    setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &socket_buffer_bytes, sizeof(int));
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &socket_buffer_bytes, sizeof(int));
    const bool is_ipv6 = setsockopt(socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, &on, sizeof(on)) == 0;
    if (!is_ipv6) setsockopt(socket, IPPROTO_IP, IP_PKTINFO, &on, sizeof(on));
}

Endpoint endpoint_of(const sockaddr* address) {
    Endpoint endpoint{ipv4_address({})};
    if (address->sa_family == AF_INET) {
        sockaddr_in ipv4{};
        std::memcpy(&ipv4, address, sizeof(ipv4));
        std::memcpy(&endpoint.address[ipv4_at], &ipv4.sin_addr, sizeof(in_addr));
        endpoint.port = ntohs(ipv4.sin_port);
    } else {
        sockaddr_in6 ipv6{};
        std::memcpy(&ipv6, address, sizeof(ipv6));
        std::memcpy(endpoint.address.data(), &ipv6.sin6_addr, sizeof(Address));
        endpoint.port = ntohs(ipv6.sin6_port);
        endpoint.scope = ipv6.sin6_scope_id;
    }
    return endpoint;
}

std::size_t send_datagrams(int socket, const Outbox& datagrams) {
    std::array<MessageParts, DatagramReader::batch_size> parts;
    std::array<mmsghdr, DatagramReader::batch_size> messages;
    std::size_t lost = 0;
    for (std::size_t first = 0; first < datagrams.size();) {
        const std::size_t count = std::min(messages.size(), datagrams.size() - first);
        for (std::size_t at = 0; at < count; ++at)
            messages[at] = {outgoing_message(datagrams[first + at], parts[at])};
        const int sent = sendmmsg(socket, messages.data(), count, MSG_DONTWAIT);
        if (sent <= 0) ++lost;
        first += std::max(sent, 1);
    }
    return lost;
}

std::span<const ReceivedDatagram> DatagramReader::read(int socket) {
    std::array<MessageParts, batch_size> parts;
    std::array<mmsghdr, batch_size> messages;
    for (std::size_t at = 0; at < batch_size; ++at) {
        parts[at].data = {buffers_[at].data(), buffers_[at].size()};
        messages[at] = {parts[at].header()};
    }
    const std::size_t count =
        std::max(recvmmsg(socket, messages.data(), batch_size, MSG_DONTWAIT, nullptr), 0);
    for (std::size_t at = 0; at < count; ++at) {
        received_[at] = {endpoint_of(reinterpret_cast<const sockaddr*>(&parts[at].address)),
                         ByteView(buffers_[at]).first(messages[at].msg_len)};
        received_[at].from.local = local_address_of(messages[at].msg_hdr);
    }
    return std::span(received_).first(count);
}

}  // namespace rubble
