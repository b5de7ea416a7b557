#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/core/bytes.h"

namespace rubble {

inline constexpr std::size_t max_datagram_bytes = 1200;
inline constexpr std::uint16_t default_port = 7777;

/// An IPv6 address, or an IPv4 one in its mapped form (::ffff:a.b.c.d).
using Address = std::array<std::uint8_t, 16>;

struct Endpoint {
    Address address{};
    std::uint16_t port = 0;
    /// The interface of a link-local IPv6 address.
    std::uint32_t scope = 0;
    /// Which of a server's own addresses this peer writes to. A firewall would drop answers from another.
    Address local{};

    auto operator<=>(const Endpoint&) const = default;
};

/// `peer` is where it goes when it is sent, and where it came from when it is received.
struct Datagram {
    Endpoint peer;
    Bytes bytes;
};

using Outbox = std::vector<Datagram>;

/// The size of the IP packet that carries a datagram.
std::size_t wire_bytes(const Endpoint& peer, std::size_t datagram_bytes);

Address ipv4_address(std::array<std::uint8_t, 4> octets);
bool is_ipv4(const Address& address);

/// What one subnet is taken to hold: an IPv4 address, or an IPv6 /64.
Address subnet_of(const Address& address);

/// A numeric address of either family.
std::optional<Address> parse_address(const std::string& text);

std::string address_text(const Address& address);

/// 192.0.2.1:7777 or [2001:db8::1]:7777
std::string endpoint_text(const Endpoint& endpoint);

struct HostPort {
    std::string host;
    std::uint16_t port = 0;
};

/// Printable, and with brackets around an IPv6 address.
std::string host_port_text(const HostPort& address);

/// Splits HOST:PORT, [IPV6]:PORT, :PORT, or a host alone. It resolves nothing. Throws InputError.
HostPort split_host_port(std::string_view text, std::uint16_t port_if_absent = default_port);

}  // namespace rubble
