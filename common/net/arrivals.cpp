#include "common/net/arrivals.h"

#include <algorithm>

namespace rubble {

namespace {
/// Longer than the gap between snapshots at 30 Hz.
constexpr Duration max_ack_wait = std::chrono::milliseconds(40);
constexpr int max_packets_unacknowledged = 32;
}  // namespace

bool Arrivals::is_fresh(PacketNumber number) const {
    if (!newest_ || number > *newest_) return true;
    return *newest_ - number < window && !seen_[*newest_ - number];
}

void Arrivals::note(PacketNumber number, Instant now) {
    if (!newest_ || number > *newest_) {
        seen_ <<= std::min<std::size_t>(number - newest_.value_or(0), window);
        newest_ = number;
        newest_at_ = now;
    }
    seen_[*newest_ - number] = true;
    oldest_news_[0] = std::min(oldest_news_[0].value_or(number), number);
}

void Arrivals::owe_ack(Instant now) {
    if (owed_ == 0) owed_since_ = now;
    owed_ = std::min(owed_ + 1, max_packets_unacknowledged);
}

bool Arrivals::ack_is_due(Instant now) const {
    return owed_ >= max_packets_unacknowledged || (owed_ > 0 && now - owed_since_ >= max_ack_wait);
}

void Arrivals::put_ack(Bytes& payload, Instant now) {
    if (!newest_) return;
    PacketNumber oldest = *newest_;
    for (const auto& news : oldest_news_) oldest = std::min(oldest, news.value_or(oldest));
    const std::size_t bits = std::min<std::size_t>(*newest_ - oldest, window - 1);
    std::array<std::uint8_t, window / 8> earlier{};
    for (std::size_t bit = 0; bit < bits; ++bit) earlier[bit / 8] |= (seen_[bit + 1] ? 1 : 0) << (bit % 8);

    const std::int64_t delay_ms = (now - newest_at_) / std::chrono::milliseconds(1);
    put_frame(
        payload,
        AckFrame{*newest_,
                 static_cast<std::uint8_t>(std::clamp<std::int64_t>(delay_ms, 0, AckFrame::long_delay_ms)),
                 ByteView(earlier).first((bits + 7) / 8)});
    std::shift_right(oldest_news_.begin(), oldest_news_.end(), 1);
    oldest_news_[0].reset();
    owed_ = 0;
}

double Arrivals::loss() const {
    // The latest few may only be late.
    constexpr std::size_t unsettled = 4;
    if (!newest_ || *newest_ < unsettled) return 0;
    const std::size_t count = std::min<std::size_t>(*newest_ + std::size_t{1} - unsettled, 128);
    const std::size_t arrived = (seen_ >> unsettled << (window - count)).count();
    return 1 - static_cast<double>(arrived) / count;
}

}  // namespace rubble
