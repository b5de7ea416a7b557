#include "common/net/datagram.h"

#include <algorithm>
#include <charconv>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#endif

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {

namespace {
constexpr std::size_t ipv4_offset = 12;
}

Address ipv4_address(std::array<std::uint8_t, 4> octets) {
    return {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, octets[0], octets[1], octets[2], octets[3]};
}

bool is_ipv4(const Address& address) {
    return std::equal(address.begin(), address.begin() + ipv4_offset, ipv4_address({}).begin());
}

std::size_t wire_bytes(const Endpoint& peer, std::size_t datagram_bytes) {
    return datagram_bytes + (is_ipv4(peer.address) ? 28 : 48);
}

Address subnet_of(const Address& address) {
    Address prefix = address;
    if (!is_ipv4(address)) std::fill(prefix.begin() + 8, prefix.end(), 0);
    return prefix;
}

std::optional<Address> parse_address(const std::string& text) {
    Address address = ipv4_address({});
    if (inet_pton(AF_INET, text.c_str(), &address[ipv4_offset]) == 1) return address;
    if (inet_pton(AF_INET6, text.c_str(), address.data()) == 1) return address;
    return std::nullopt;
}

std::string address_text(const Address& address) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    return is_ipv4(address) ? inet_ntop(AF_INET, &address[ipv4_offset], text.data(), text.size())
                            : inet_ntop(AF_INET6, address.data(), text.data(), text.size());
}

std::string endpoint_text(const Endpoint& endpoint) {
    return host_port_text({address_text(endpoint.address), endpoint.port});
}

std::string host_port_text(const HostPort& address) {
    const std::string host = printable(address.host);
    return fmt::format("{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", address.port);
}

HostPort split_host_port(std::string_view text, std::uint16_t port_if_absent) {
    HostPort result{std::string(text), port_if_absent};
    const std::size_t colon = text.rfind(':');
    const bool has_port =
        colon != std::string_view::npos && (text.find(':') == colon || (colon > 0 && text[colon - 1] == ']'));
    if (has_port) {
        const char* const end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, result.port);
        if (error != std::errc() || stop != end) {
            throw InputError("\"{}\" needs a port from 0 to 65535 after its colon", printable(text));
        }
        result.host.resize(colon);
    }
    if (result.host.starts_with('[') && result.host.ends_with(']')) {
        result.host = result.host.substr(1, result.host.size() - 2);
    }
    return result;
}

}  // namespace rubble
