#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/net/listener.h"
#include "server/content/scenario.h"
#include "server/recorder/recorder.h"
#include "server/sim/simulation.h"

namespace rubble {

struct RoomRecording {
    /// Called for each file, on the thread that steps the room, so it must leave the disk to its result. An
    /// InputError from opening the first file passes through the constructor. Later it is a warning.
    std::function<RecordingTarget()> next_file;
    /// Else there is a file for each match. The game is the same either way.
    bool file_per_round = false;
};

struct RoomOptions {
    RoomRecording recording;
    /// Time stands still while nobody is in the room, unless the scenario has `ticks` or commands to play.
    bool pause_when_empty = false;
};

struct MemberInfo {
    std::string name;
    bool spectator = false;
    /// False for a player who is cut off, and whose character waits for them.
    bool connected = false;
    /// True until it has the level and the terrain.
    bool loading = false;
    /// Where it is, or last was. None for a character that a resumed recording left and nobody has claimed.
    std::optional<Endpoint> peer;
    ConnectionStats stats;
};

/// The counters cover the room's whole life, past connections included.
struct RoomStats {
    /// Players count while they are cut off, too.
    int players = 0;
    int spectators = 0;
    std::uint64_t ticks = 0;
    std::uint64_t matches = 0;
    /// Requests to mend terrain or tiles that differed from the server's. It should stay 0.
    std::uint64_t repairs = 0;
    std::uint64_t reconnections = 0;
    std::uint64_t datagrams_sent = 0;
    std::uint64_t datagrams_received = 0;
    std::uint64_t datagrams_lost = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    DropCounts drops;
    /// The bytes in this room's recordings, and how many of them a disk has cut short.
    std::uint64_t recorded_bytes = 0;
    std::uint64_t failed_recordings = 0;
};

/// A printable line for the log, or several for an error in the rules and its traceback.
struct Notice {
    bool warning = false;
    std::string text;
    /// It is a line of `rubble.log`.
    bool from_rules = false;
};

/// What rules have to tell a backend.
struct RulesReport {
    Tick tick = 0;
    std::uint32_t round = 0;
    std::string name;
    /// The table, as one line.
    std::string json;
};

/// One match and the people in it. It owns no socket and reads no clock, so a test can run it at any speed.
class Room {
public:
    /// Plays `scenario.setup.seed` as it is. Throws InputError.
    explicit Room(Scenario scenario, RoomOptions options = {});
    /// Goes on with a recorded match, until tick `ticks` if there is one, and with those of its scenario's
    /// `commands` that are still to come. Each character waits a while for a player of its name.
    Room(Resumed resumed, std::optional<Tick> ticks, RoomOptions options = {},
         std::vector<TimedCommand> commands = {});
    Room(Room&&) noexcept;
    Room& operator=(Room&&) noexcept;
    /// Waits for the recordings to reach the disk.
    ~Room();

    /// Takes the connection in any case. If it refuses, it closes the connection and returns why.
    std::optional<DisconnectCode> admit(Connection connection, const PendingConnection& pending, Instant now);

    void receive(ConnectionId id, const Endpoint& from, ByteView datagram, Instant now);

    /// Plays one tick and sends what is due. Call it 60 times a second until finished().
    void step(Instant now, Outbox& out);

    /// Applies at the next tick, and goes into the recording. Returns false, and drops it, if the room has
    /// stopped or the tick has 1,024 already.
    bool submit(Command command);

    /// False if nobody has that name.
    bool kick(std::string_view name, const DisconnectReason& why = {DisconnectCode::kicked});

    /// Starts another match with the same people. If it throws InputError, the old match goes on.
    void change_level(Scenario scenario);
    /// The level that the rules have asked for since the last call. The answer is queue_level().
    std::optional<std::string> take_level_request();
    /// As change_level(), once the round in which it was asked for, or else the present one, is over.
    void queue_level(Scenario scenario);

    /// For when step() has thrown: tells each client `why`, once, and leaves the match untouched.
    void abandon(const DisconnectReason& why, Instant now, Outbox& out);

    /// Ends the match at this tick, as the scenario's `ticks` does. The recording is finished, and each
    /// client is sent the final state and then `why`. One that has not taken it within 10 s is closed
    /// without.
    void stop(const DisconnectReason& why = {DisconnectCode::match_ended});
    bool stopped() const;
    /// Stopped, with no connection left and every recording closed.
    bool finished() const;
    /// Nobody is here and time stands still, so step() need not be called before the next admit().
    bool idle() const;

    /// Connections that are gone since the last call, for Listener::release().
    std::vector<ConnectionId> take_finished_connections();
    /// Comings and goings, rounds, errors in the rules and trouble with the disk. At most 256 wait here.
    std::vector<Notice> take_notices();
    /// In order. Take them after each step().
    std::vector<RulesReport> take_reports();

    std::vector<MemberInfo> members() const;
    RoomStats stats() const;
    /// Valid until the next step() or change_level().
    const Simulation& simulation() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rubble
