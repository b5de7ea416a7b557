#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <tuple>
#include <unordered_map>

#include "server/host/log.h"
#include "server/host/rooms/room_status.h"
#include "server/host/rooms/tick_schedule.h"
#include "server/room/room.h"

namespace rubble {

/// What a room asks of the host. Each is called from any thread.
struct RoomServices {
    /// Returns how many it could not send.
    std::function<std::size_t(const Outbox&)> send;
    std::function<void(ConnectionId)> release;
    /// The room refused a connection that the listener had accepted.
    std::function<void(DisconnectCode)> count_refusal;
    /// The whole of each tick: reading, simulating, encoding and sending. It may be empty.
    std::function<void(Duration)> measure_tick;
    /// What the rules have for the world outside. Neither may wait, and either may be empty. Until `settled`
    /// is called, the room keeps a report in its files, and gives it again after a restart.
    std::function<void(const std::string& room, RulesReport, std::function<void()> settled)> report;
    std::function<void(const std::string& room, const std::string& level)> request_level;
    /// The room has closed its files, because of stop() or else because its match is over. It may be empty.
    std::function<void(std::optional<DisconnectCode> stopped_for)> ended;
};

/// A Room made safe for threads. The threads that read sockets fill its inbox and never wait for a tick,
/// one thread of the pool at a time ticks it, and the HTTP threads look in between ticks.
class HostedRoom : public std::enable_shared_from_this<HostedRoom> {
public:
    HostedRoom(std::string name, Room room, RoomServices services, RoomKind kind = RoomKind::regular);

    const std::string& name() const { return name_; }
    RoomKind kind() const { return kind_; }

    /// `handler` is called when a sleeping room has work again, and must arrange a call of tick().
    void on_wake(std::function<void()> handler) { on_wake_ = std::move(handler); }
    void wake();

    void admit(Connection connection, PendingConnection pending);
    /// False if too much from this connection is waiting already.
    bool receive(ConnectionId id, const Endpoint& from, ByteView datagram, Instant now);
    void stop(const DisconnectReason& why);

    /// Returns when the next tick is due, or nothing if the room has finished or fallen asleep.
    std::optional<Instant> tick();

    /// Changes the room between two ticks. Whatever `change` throws passes through.
    void modify(const std::function<void(Room&)>& change);
    void inspect(const std::function<void(const Room&)>& look) const;
    RoomStatus status() const;
    /// The level that status() describes.
    std::shared_ptr<const Level> level() const;

    /// As in status(), without a copy of the rest.
    std::string write_failure() const;
    int players() const { return players_; }
    bool has_space() const { return has_space_; }
    /// When it last had a member, cut-off ones too, or else when it opened.
    Instant occupied_at() const { return occupied_at_; }
    bool closing() const { return closing_; }
    /// Whether stop() ended the room, and not its match.
    bool was_told_to_stop() const { return told_to_stop_; }
    bool finished() const { return finished_; }
    /// Whether it has finished because something threw.
    bool failed() const { return failed_; }
    /// It grows while the room is stuck or very slow: see TickSchedule. 0 while it sleeps.
    Duration lag(Instant now) const { return now - std::min(lagging_since_.load(), now); }

    /// Whether its present tick, or one of the last few seconds, has held a thread for long.
    bool is_slow(Instant now) const;

private:
    struct Incoming {
        ConnectionId id = 0;
        Endpoint from;
        /// Of the inbox's `bytes`.
        std::size_t first = 0;
        std::size_t size = 0;
        Instant at;
    };
    struct Inbox {
        std::vector<std::pair<Connection, PendingConnection>> admissions;
        std::vector<Incoming> datagrams;
        Bytes bytes;
        std::optional<DisconnectReason> stop;
        /// The ids of the reports that need no longer be kept.
        std::vector<std::string> settled_reports;
    };

    std::unique_lock<std::mutex> lock_room() const;
    void play_tick(Instant now);
    void read_inbox(Instant now);
    void pass_on_notices(Instant now);
    void pass_on_requests();
    void settle_report(std::string id);
    bool fall_asleep();
    void publish_status();

    std::string name_;
    RoomKind kind_;
    RoomServices services_;
    std::function<void()> on_wake_;

    /// Held while waiting for `room_mutex_`. A late room ticks back to back, and would otherwise starve
    /// every other thread that wants the lock.
    mutable std::mutex turnstile_;
    mutable std::mutex room_mutex_;
    Room room_;
    TickSchedule schedule_;
    bool was_asleep_ = true;
    std::optional<DisconnectCode> stopped_for_;
    /// The inbox before. The two take turns, so that a datagram costs no allocation.
    Inbox read_;
    Outbox out_;
    std::uint64_t datagrams_unsent_ = 0;
    Instant status_at_;
    ThrottledLog news_{LogLevel::info, 20, 500};
    /// The match, the round and the name of the last request for a level.
    std::tuple<std::uint64_t, std::uint32_t, std::string> requested_level_;
    ThrottledLog rules_lines_{LogLevel::info, 200, 1000};
    ThrottledLog warnings_{LogLevel::warning};
    ThrottledLog overruns_{LogLevel::warning, 0.1, 1};

    /// It guards the five below, and is held only for moments. Take it after `room_mutex_`.
    mutable std::mutex inbox_mutex_;
    Inbox inbox_;
    std::unordered_map<ConnectionId, int> inbox_counts_;
    bool asleep_ = true;
    RoomStatus status_;
    std::shared_ptr<const Level> level_;

    std::atomic<Instant> lagging_since_{Instant::max()};
    /// Instant::max() between ticks.
    std::atomic<Instant> tick_began_{Instant::max()};
    std::atomic<Instant> slow_until_{Instant::min()};
    std::atomic<Instant> occupied_at_{Instant::clock::now()};
    std::atomic<int> players_ = 0;
    std::atomic<bool> has_space_ = false;
    std::atomic<bool> closing_ = false;
    std::atomic<bool> told_to_stop_ = false;
    std::atomic<bool> finished_ = false;
    std::atomic<bool> failed_ = false;
};

}  // namespace rubble
