#include "server/host/agones/seat_counter.h"

#include <algorithm>
#include <utility>

namespace rubble {

std::int64_t SeatCounter::correction(std::int64_t count, std::int64_t capacity, int players, Instant now) {
    const std::int64_t added_by_others = count - std::exchange(known_count_, count);
    if (added_by_others > 0) bookings_.push_back({added_by_others, now + seat_lifetime_});
    release(-added_by_others);
    release(players - std::exchange(known_players_, players));
    std::erase_if(bookings_, [&](const Booking& booking) { return booking.until <= now; });
    // Agones refuses a count above the capacity.
    return std::min(players + kept_seats(), capacity) - count;
}

std::int64_t SeatCounter::kept_seats() const {
    std::int64_t seats = 0;
    for (const Booking& booking : bookings_) seats += booking.seats;
    return seats;
}

void SeatCounter::release(std::int64_t seats) {
    while (seats > 0 && !bookings_.empty()) {
        const std::int64_t taken = std::min(seats, bookings_.front().seats);
        seats -= taken;
        bookings_.front().seats -= taken;
        if (bookings_.front().seats == 0) bookings_.pop_front();
    }
}

}  // namespace rubble
