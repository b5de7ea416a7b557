#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/net/listener.h"
#include "server/content/scenario.h"
#include "server/recorder/progress.h"
#include "server/recorder/recorder.h"
#include "server/sim/simulation.h"

namespace rubble {

struct RoomRecording {
    /// Called for each file, on the thread that steps the room, so it must leave the disk to its result. An
    /// InputError from opening the first file passes through the constructor. Later it is a warning.
    std::function<RecordingTarget()> next_file;
    /// Else there is a file for each match. A long round is cut too: at its twelfth checkpoint, or once its
    /// file has grown by a quarter of `max_file_bytes`. The game is the same either way.
    bool file_per_round = false;
};

/// What a room may go on from, besides its save.
struct RoomResuming {
    bool is_asked_for = false;
    /// The latest first. They count only if there is no save.
    std::vector<std::filesystem::path> recordings;
    /// A file that the room always begins with. Recordings from before it was last overwritten are ignored.
    std::optional<std::filesystem::path> first_recording;
    /// The user has named the recording. Else, with a file for each round, an unusable one is only a warning.
    bool is_named = false;
    /// No level was given, so the file's level, rules and settings apply in place of the scenario's.
    bool keeps_setup = false;
    /// For a room that had gone on to a level by that name. Throws InputError.
    std::function<Scenario(const std::string& name)> load_level;
    ReplayProgress progress;
};

struct RoomOptions {
    RoomRecording recording;
    /// Time stands still while nobody is in the room, unless the scenario has `ticks` or commands to play.
    bool pause_when_empty = false;
    /// Each match begins or goes on with this many bots of the room's own. They are no members, and take no
    /// member's place.
    int bots = 0;
    /// The room keeps its match in this file, and goes on from it if it exists.
    std::optional<std::filesystem::path> save;
    /// In ticks, above 0.
    Tick checkpoint_every = default_checkpoint_ticks;
    RoomResuming resuming;
    /// If set, it times the simulation, and a save gets a checkpoint early once a restart would have to
    /// simulate for over a second. Nothing in the game depends on it.
    std::function<Instant()> clock;
    /// The rooms to offer a player for whom this one is full.
    std::function<std::vector<std::string>()> other_rooms;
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
    std::string account;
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
    /// The bytes in this room's recordings, and how often writing a recording or the save has begun to fail.
    std::uint64_t recorded_bytes = 0;
    std::uint64_t failed_recordings = 0;
    /// The file and the cause, from a failed write until a later try succeeds. Else empty.
    std::string write_failure;
    /// Played, and not yet synced to the file that a restart would go on from. 0 if there is none.
    std::uint64_t unsaved_ticks = 0;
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
    /// MATCH-TICK-PLACE. A report that comes again after a restart has the same.
    std::string id;
    std::string level;
};

/// One match and the people in it. It owns no socket and reads no clock, so a test can run it at any speed.
class Room {
public:
    /// Goes on with a saved or recorded match under the scenario's rules and settings, if the options offer
    /// one, and else begins the scenario with its seed as it is. take_notices() tells which. Throws
    /// InputError, and then leaves those files as they were.
    explicit Room(Scenario scenario, const RoomOptions& options = {});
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

    /// Starts another match with the same people and `rubble.state`. If it throws InputError, the old match
    /// goes on. `name` is for RoomResuming::load_level, and empty for the room's own level.
    void change_level(Scenario scenario, std::string name = {});
    /// The level that the rules have asked for since the last call, or before a restart. The answer is
    /// queue_level().
    std::optional<std::string> take_level_request();
    /// As change_level(), once the round in which it was asked for, or else the present one, is over.
    void queue_level(Scenario scenario, std::string name = {});

    /// For when step() has thrown: tells each client `why`, once, and leaves the match untouched.
    void abandon(const DisconnectReason& why, Instant now, Outbox& out);

    /// Ends the match at this tick, as the scenario's `ticks` does. The recording is finished, and each
    /// client is sent the final state and then `why`. One that has not taken it within 10 s is closed
    /// without.
    void stop(const DisconnectReason& why = {DisconnectCode::match_ended});
    bool stopped() const;
    /// Stopped, with no connection left and every recording closed.
    bool finished() const;
    /// Nobody is here, time stands still and all is written, so step() need not be called before the next
    /// admit().
    bool idle() const;

    /// Connections that are gone since the last call, for Listener::release().
    std::vector<ConnectionId> take_finished_connections();
    /// Comings and goings, rounds, errors in the rules and trouble with the disk. At most 256 wait here.
    std::vector<Notice> take_notices();
    /// In order, each once its tick is on the disk, so that no restart can undo it. Take them after each
    /// step(). Each comes again after every restart, until it is forgotten.
    std::vector<RulesReport> take_reports();
    void forget_report(const std::string& id);

    /// Keeps a text through restarts and changes of level, or erases it. Files hold it, so it must be no
    /// secret. Keys that start with "room/" are the room's own.
    void set_note(const std::string& key, std::optional<std::string> value);
    const Notes& notes() const;

    bool was_resumed() const;
    /// It outlasts restarts, and is new at each change of level.
    const std::string& match_id() const;

    std::vector<MemberInfo> members() const;
    bool is_empty() const;
    /// Members who are no spectators, and the most that there may be.
    int players() const;
    int max_players() const;
    RoomStats stats() const;
    /// Valid until the next step() or change_level().
    const Simulation& simulation() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rubble
