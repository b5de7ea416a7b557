#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/net/connector.h"
#include "common/protocol/encoding.h"
#include "common/world/event.h"
#include "common/world/match_setup.h"
#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

struct ClientOptions {
    /// The client fills in `hello`.
    ConnectOptions connect;
    /// The server makes it unique, and names a player who gives none.
    std::string name;
    bool spectate = false;
    /// 0 picks the smallest team.
    int team = 0;
    Encoding encoding = Encoding::packed;

    /// A spectator has nothing to come back to but a token, and should leave the kept keys to players.
    bool needs_kept_key() const { return !spectate || connect.token.has_value(); }
};

enum class ClientState : std::uint8_t {
    connecting,
    /// Downloading a level or its terrain, at first or after a change of level.
    loading,
    playing,
    /// Cut off, and connecting again. The match stays as it was last seen.
    reconnecting,
    /// For good: see Client::reason().
    closed,
};

struct ClientStats {
    ConnectionStats connection;
    /// Since the server was last heard. It sends at least four times a second.
    Duration silence{};
    /// How far the picture lies behind the newest snapshot.
    Duration interpolation_delay{};
    /// Ticks of one's own character that the server has confirmed, and how many of them it corrected.
    std::uint64_t predicted_ticks = 0;
    std::uint64_t corrected_ticks = 0;
    /// Times that the terrain or tiles differed from the server's and were mended. It should stay 0.
    std::uint64_t repairs = 0;
    std::uint64_t reconnections = 0;
};

/// A player's or a spectator's end of a match. It owns no socket and reads no clock. Each frame: receive()
/// what has come, set_input(), advance(), send the outbox, and draw view() on world().
class Client {
public:
    /// Throws InputError if the name, the room's name or the token cannot be sent.
    Client(ClientOptions options, Instant now);
    Client(Client&&) noexcept;
    Client& operator=(Client&&) noexcept;
    ~Client();

    /// It only queues: nothing that the accessors return changes before the next advance().
    void receive(const Endpoint& from, ByteView datagram, Instant now);

    /// Holds until the next call. A press counts even if it is released before a tick has seen it.
    void set_input(const Input& input);
    /// The middle of the screen. Where bandwidth is short, what lies near it comes first. Without it, the
    /// server goes by one's own character.
    void set_focus(Pixel centre);

    /// Sends the rules a command, with a JSON object of arguments, once one's character is in the match.
    /// Commands arrive once and in order, over a broken connection too. Throws InputError for a spectator,
    /// for a name or arguments that arguments.h refuses, and if 64 are waiting already.
    void send(std::string_view name, std::string_view args = "{}");

    /// Reads messages, plays the ticks that are due, moves the picture on to `now`, and sends. Call it at
    /// least 60 times a second. Calling it more often sends no more.
    void advance(Instant now, Outbox& out);

    /// Says goodbye with the next advance(). The player's slot is freed at once.
    void leave();

    ClientState state() const;
    /// Why it closed. DisconnectCode::match_ended, shutting_down and left are the orderly ones.
    const std::optional<DisconnectReason>& reason() const;
    /// Closed, with nothing more to send.
    bool finished() const;
    /// Whether commands have yet to reach the server. leave() would drop them.
    bool is_sending() const;
    /// While loading: first of the level, then of its terrain.
    Progress download() const;
    /// The key that the server showed, to pin next time.
    std::optional<Key> server_key() const;
    ClientStats stats() const;

    /// Whether setup(), world() and view() may be called. Once true it stays so: during a change of level
    /// they hold the old match, until the new one is ready.
    bool has_match() const;
    /// Rises when setup() and world() become other objects, so that all must be drawn anew. 0 before the
    /// first.
    std::uint32_t generation() const;
    /// Without the seed and the rules.
    const MatchSetup& setup() const;
    /// The ground that belongs under view(), with one's own carves predicted.
    const World& world() const;
    /// With every edit that has come, which is a little ahead of the picture.
    const World& latest_world() const;

    /// As of the last advance(): one's own character and shots predicted, and all else interpolated a little
    /// in the past. It is built on the first call, and valid until the next advance().
    const View& view() const;
    /// The moment that view() shows, in ticks. Its whole part is view().tick.
    double view_time() const;

    /// The name that the server gave, and its character's slot while view() holds it.
    const std::string& name() const;
    std::optional<Slot> slot() const;

    /// At most 256 rectangles that hold every pixel and tile of world() that changed since the last call.
    std::vector<Rect> take_changes();
    /// The events that the picture has reached since the last call, in order. The latest 4,096 are kept.
    std::vector<Event> take_events();

    /// Set once the server has ended the match. view() and world() are then exactly its last tick's.
    std::optional<std::uint64_t> final_hash() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rubble
