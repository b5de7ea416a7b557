#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "common/net/packet.h"

// A reliable channel is a stream of bytes in which each message follows its 32-bit length. The stream is cut
// into segments once, and a segment is repeated whole until it is acknowledged.
namespace rubble {

/// A sender goes no further than these past its oldest unacknowledged segment, which bounds the receiver's
/// memory.
inline constexpr std::size_t max_open_segments = 2048;

constexpr std::size_t channel_window_bytes(Side sender) {
    return sender == Side::server ? 2 << 20 : 32 << 10;
}

class ChannelSender {
public:
    ChannelSender(Channel channel, std::size_t window_bytes)
        : channel_(channel), window_bytes_(window_bytes) {}

    void push(std::shared_ptr<const Bytes> message);

    /// The payload that the next segment needs at least, or nothing if none may be sent now.
    std::optional<std::size_t> next_needs() const;
    /// A repeat, or else new bytes, in at most `room` bytes of payload. It is valid until the next call.
    SegmentFrame take(std::size_t room, Instant now);

    void acknowledge(std::uint64_t offset);
    /// Queues a repeat of a segment that was sent at `sent_at`, unless it has been sent again since.
    void repeat(std::uint64_t offset, Instant sent_at);
    /// The same for every segment that was last sent before `time`.
    void repeat_sent_before(Instant time);

    std::size_t backlog_bytes() const { return end_offset_ - acknowledged_offset(); }
    std::size_t unsent_bytes() const { return end_offset_ - cut_offset_; }
    std::size_t queued_messages() const { return messages_.size(); }

private:
    struct Segment {
        std::uint64_t offset = 0;
        /// Empty once it is acknowledged.
        Bytes bytes;
        Instant sent_at;
    };

    std::uint64_t acknowledged_offset() const {
        return window_.empty() ? cut_offset_ : window_.front().offset;
    }
    /// Null if it is acknowledged.
    Segment* open_segment(std::uint64_t offset);
    std::size_t cuttable_bytes() const;
    Bytes cut(std::size_t count);

    Channel channel_;
    std::size_t window_bytes_;
    std::deque<std::shared_ptr<const Bytes>> messages_;
    /// How much of the first message, its length included, has been cut.
    std::size_t first_cut_bytes_ = 0;
    std::uint64_t cut_offset_ = 0;
    std::uint64_t end_offset_ = 0;
    /// The segments from the oldest that is unacknowledged on.
    std::deque<Segment> window_;
    /// The sizes of those that are to be repeated, by offset.
    std::map<std::uint64_t, std::size_t> repeats_;
};

class ChannelReceiver {
public:
    ChannelReceiver(std::size_t window_bytes, std::size_t max_message_bytes)
        : window_bytes_(window_bytes), max_message_bytes_(max_message_bytes) {}

    /// False if the sender has broken the channel's rules.
    bool take(std::uint64_t offset, ByteView bytes);

    std::deque<Bytes>& messages() { return messages_; }
    Progress progress() const { return length_ ? Progress{partial_.size(), *length_} : Progress{}; }

private:
    bool take_in_order(ByteView bytes);

    std::size_t window_bytes_;
    std::size_t max_message_bytes_;
    std::uint64_t offset_ = 0;
    std::map<std::uint64_t, Bytes> early_;
    std::size_t early_bytes_ = 0;
    /// Unset while `partial_` gathers the length itself.
    std::optional<std::uint32_t> length_;
    Bytes partial_;
    std::deque<Bytes> messages_;
};

}  // namespace rubble
