#pragma once

#include <cstdint>
#include <deque>

#include "common/core/time.h"

namespace rubble {

/// What Agones's counter `players` should be. An allocation adds to it for players who are still on their
/// way, so it holds those who are here and the seats that are kept for the others.
class SeatCounter {
public:
    explicit SeatCounter(Duration seat_lifetime) : seat_lifetime_(seat_lifetime) {}

    /// Takes the counter as Agones has it, and returns what to add to it.
    std::int64_t correction(std::int64_t count, std::int64_t capacity, int players, Instant now);
    /// Agones has taken that correction.
    void confirm(std::int64_t correction) { known_count_ += correction; }

    std::int64_t kept_seats() const;

private:
    struct Booking {
        std::int64_t seats = 0;
        Instant until;
    };

    void release(std::int64_t seats);

    Duration seat_lifetime_;
    std::int64_t known_count_ = 0;
    int known_players_ = 0;
    /// Oldest first.
    std::deque<Booking> bookings_;
};

}  // namespace rubble
