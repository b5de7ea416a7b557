#include "common/net/channels.h"

#include <algorithm>
#include <utility>

namespace rubble {

namespace {
constexpr std::size_t channel_length_bytes = sizeof(std::uint32_t);
/// A smaller gap at the end of a packet is not worth a segment.
constexpr std::size_t min_segment_bytes = 64;
}  // namespace

void ChannelSender::push(std::shared_ptr<const Bytes> message) {
    end_offset_ += channel_length_bytes + message->size();
    messages_.push_back(std::move(message));
}

std::size_t ChannelSender::cuttable_bytes() const {
    if (window_.size() >= max_open_segments) return 0;
    return std::min(end_offset_, acknowledged_offset() + window_bytes_) - cut_offset_;
}

std::optional<std::size_t> ChannelSender::next_needs() const {
    if (!repeats_.empty()) return SegmentFrame::header_bytes + repeats_.begin()->second;
    if (unsent_bytes() == 0 || cuttable_bytes() == 0) return std::nullopt;
    return SegmentFrame::header_bytes + std::min(cuttable_bytes(), min_segment_bytes);
}

ChannelSender::Segment* ChannelSender::open_segment(std::uint64_t offset) {
    const auto found = std::ranges::lower_bound(window_, offset, {}, &Segment::offset);
    return found == window_.end() || found->offset != offset || found->bytes.empty() ? nullptr : &*found;
}

SegmentFrame ChannelSender::take(std::size_t room, Instant now) {
    if (repeats_.empty()) {
        const std::uint64_t offset = cut_offset_;
        window_.push_back({offset, cut(std::min(cuttable_bytes(), room - SegmentFrame::header_bytes))});
    }
    Segment& segment =
        repeats_.empty() ? window_.back() : *open_segment(repeats_.extract(repeats_.begin()).key());
    segment.sent_at = now;
    return {channel_, segment.offset, segment.bytes};
}

Bytes ChannelSender::cut(std::size_t count) {
    Bytes bytes;
    bytes.reserve(count);
    while (bytes.size() < count) {
        const Bytes& message = *messages_.front();
        if (first_cut_bytes_ < channel_length_bytes) {
            bytes.push_back(static_cast<std::uint8_t>(message.size() >> (8 * first_cut_bytes_++)));
        } else {
            const ByteView rest = ByteView(message).subspan(first_cut_bytes_ - channel_length_bytes);
            const ByteView part = rest.first(std::min(rest.size(), count - bytes.size()));
            put_bytes(bytes, part);
            first_cut_bytes_ += part.size();
        }
        if (first_cut_bytes_ == channel_length_bytes + message.size()) {
            messages_.pop_front();
            first_cut_bytes_ = 0;
        }
    }
    cut_offset_ += count;
    return bytes;
}

void ChannelSender::acknowledge(std::uint64_t offset) {
    if (Segment* segment = open_segment(offset)) segment->bytes = Bytes();
    repeats_.erase(offset);
    while (!window_.empty() && window_.front().bytes.empty()) window_.pop_front();
}

void ChannelSender::repeat(std::uint64_t offset, Instant sent_at) {
    const Segment* segment = open_segment(offset);
    if (segment != nullptr && segment->sent_at <= sent_at) repeats_.emplace(offset, segment->bytes.size());
}

void ChannelSender::repeat_sent_before(Instant time) {
    for (const Segment& segment : window_) {
        if (!segment.bytes.empty() && segment.sent_at < time)
            repeats_.emplace(segment.offset, segment.bytes.size());
    }
}

bool ChannelReceiver::take(std::uint64_t offset, ByteView bytes) {
    if (offset < offset_ || early_.contains(offset)) return true;
    if (bytes.empty() || offset - offset_ > window_bytes_) return false;
    if (offset > offset_) {
        early_bytes_ += bytes.size();
        early_[offset].assign(bytes.begin(), bytes.end());
        return early_.size() <= max_open_segments && early_bytes_ <= window_bytes_;
    }
    if (!take_in_order(bytes)) return false;
    while (!early_.empty() && early_.begin()->first <= offset_) {
        const auto segment = early_.extract(early_.begin());
        early_bytes_ -= segment.mapped().size();
        if (segment.key() < offset_ || !take_in_order(segment.mapped())) return false;
    }
    return true;
}

bool ChannelReceiver::take_in_order(ByteView bytes) {
    offset_ += bytes.size();
    while (!bytes.empty()) {
        const std::size_t wanted = (length_ ? *length_ : channel_length_bytes) - partial_.size();
        const ByteView part = bytes.first(std::min(wanted, bytes.size()));
        put_bytes(partial_, part);
        bytes = bytes.subspan(part.size());
        if (!length_ && partial_.size() == channel_length_bytes) {
            length_ = FieldReader(partial_).field<std::uint32_t>();
            partial_.clear();
            if (*length_ > max_message_bytes_) return false;
        }
        if (length_ && partial_.size() == *length_) {
            messages_.push_back(std::exchange(partial_, {}));
            length_.reset();
        }
    }
    return true;
}

}  // namespace rubble
