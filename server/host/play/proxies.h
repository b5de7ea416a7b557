#pragma once

#include <span>
#include <string>

#include "common/net/datagram.h"
#include "server/host/web/http_message.h"

namespace rubble {

/// The addresses that begin with the same bits.
struct AddressRange {
    Address address{};
    /// The prefix's length, out of the 128 bits of an IPv6 address.
    int bits = 0;

    bool contains(const Address& other) const;
};

/// ADDRESS or ADDRESS/BITS. Throws InputError.
AddressRange parse_address_range(const std::string& text);

/// Who sent a request: its peer, or for a trusted proxy, whom that names in X-Forwarded-For. Anyone can begin
/// that header with a lie, so it is read from its end, and only as far as trusted proxies wrote it.
Endpoint sender_of(const HttpRequest& request, std::span<const AddressRange> trusted_proxies);

}  // namespace rubble
