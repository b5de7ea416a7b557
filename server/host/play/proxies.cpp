#include "server/host/play/proxies.h"

#include <algorithm>
#include <charconv>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {

namespace {

/// Some proxies add a port, and a link-local address may name its interface.
std::optional<Address> forwarded_address(std::string_view text) {
    text = trimmed(text.substr(0, text.find('%')));
    if (text.starts_with('[')) text = text.substr(1, text.find(']') - 1);
    if (std::ranges::count(text, ':') == 1) text = text.substr(0, text.find(':'));
    return parse_address(std::string(text));
}

}  // namespace

bool AddressRange::contains(const Address& other) const {
    for (int at = 0; at * 8 < bits; ++at) {
        if ((address[at] ^ other[at]) >> std::max(8 * (at + 1) - bits, 0) != 0) return false;
    }
    return true;
}

AddressRange parse_address_range(const std::string& text) {
    const std::size_t slash = text.find('/');
    const std::optional<Address> address = parse_address(text.substr(0, slash));
    const int all_bits = text.find(':') == std::string::npos ? 32 : 128;
    int bits = all_bits;
    if (slash != std::string::npos) {
        const char* end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data() + slash + 1, end, bits);
        if (error != std::errc() || stop != end) bits = -1;
    }
    if (!address || bits < 0 || bits > all_bits)
        throw InputError("\"{}\" is no address or range, such as 127.0.0.1 or 10.0.0.0/8", printable(text));
    return {*address, 128 - all_bits + bits};
}

Endpoint sender_of(const HttpRequest& request, std::span<const AddressRange> trusted_proxies) {
    Endpoint sender{forwarded_address(request.peer).value_or(Address()), request.peer_port};
    const auto holds_sender = [&](const AddressRange& range) { return range.contains(sender.address); };
    std::string chain = ",";
    chain += request.header("x-forwarded-for");
    while (!chain.empty() && std::ranges::any_of(trusted_proxies, holds_sender)) {
        const std::size_t comma = chain.rfind(',');
        const std::optional<Address> named = forwarded_address(std::string_view(chain).substr(comma + 1));
        if (!named) break;
        sender.address = *named;
        chain.resize(comma);
    }
    return sender;
}

}  // namespace rubble
