#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>

namespace rubble {

/// Why a datagram was ignored.
enum class Drop : std::uint8_t {
    malformed,
    unknown_connection,
    bad_cookie,
    forged,
    replayed,
    rate_limited,
    queue_full,
};

inline constexpr std::array<std::string_view, 7> drop_names{
    "malformed", "unknown_connection", "bad_cookie", "forged", "replayed", "rate_limited", "queue_full"};

struct DropCounts {
    std::array<std::uint64_t, drop_names.size()> by_cause{};

    std::uint64_t& operator[](Drop cause) { return by_cause[static_cast<std::size_t>(cause)]; }
    std::uint64_t operator[](Drop cause) const { return by_cause[static_cast<std::size_t>(cause)]; }
    std::uint64_t total() const {
        return std::accumulate(by_cause.begin(), by_cause.end(), std::uint64_t{0});
    }
};

}  // namespace rubble
