#include <cmath>

#include "client/library/handle.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

static_assert(RUBBLE_MAX_DATAGRAM == max_datagram_bytes);

constexpr float longest_timeout_s = 3600;
/// Longer than a farewell lasts, and than a simulated link holds a datagram.
constexpr std::chrono::hours far_future{1};

DatagramQueues& queues_of(RubbleClient& client) {
    if (client.queues == nullptr) throw InputError("this needs a client from rubble_connect_carried()");
    return *client.queues;
}

void say_goodbye(LiveMatch& live) {
    live.client().leave();
    live.advance(Instant::clock::now());
}

ClientOptions client_options(const RubbleOptions& given) {
    if (given.team < 0 || given.team > max_teams) throw InputError("a team is from 0 to {}", max_teams);
    if (std::isnan(given.timeout_s) || given.timeout_s < 0 || given.timeout_s > longest_timeout_s)
        throw InputError("a timeout is from 0 to {} s", longest_timeout_s);
    ClientOptions options;
    options.name = text_or_empty(given.name);
    options.spectate = given.spectate != 0;
    options.team = given.team;
    ConnectOptions& connect = options.connect;
    connect.room = text_or_empty(given.room);
    if (!text_or_empty(given.password).empty()) connect.password = given.password;
    if (!text_or_empty(given.token).empty()) connect.token = given.token;
    if (given.server_key != nullptr) connect.pinned_key = parse_key(given.server_key);
    if (given.timeout_s > 0) connect.timeout = duration_of(ticks_in(given.timeout_s));
    return options;
}

KeptKey key_of(const RubbleOptions& given, const ClientOptions& options) {
    if (text_or_empty(given.identity).empty()) {
        if (!options.needs_kept_key()) return {random_key()};
        return default_key(text_or_empty(given.identity_folder), options.name);
    }
    try {
        return {parse_key(given.identity)};
    } catch (const InputError&) {
        throw InputError("an identity is 64 hexadecimal digits");
    }
}

}  // namespace

RubbleClient* new_client(const RubbleOptions& given, std::unique_ptr<Transport> transport) {
    ClientOptions options = client_options(given);
    KeptKey kept = key_of(given, options);
    options.connect.identity = kept.key;
    auto live = std::make_unique<LiveMatch>(options, std::move(transport), Instant::clock::now());
    auto client = std::make_unique<RubbleClient>();
    client->key_lock = std::move(kept.lock);
    client->live = live.get();
    client->is_spectator = options.spectate;
    client->source = std::move(live);
    return client.release();
}

RubbleClient* new_client(std::unique_ptr<ReplayPlayer> replay) {
    auto client = std::make_unique<RubbleClient>();
    client->replay = replay.get();
    client->source = std::move(replay);
    return client.release();
}

}  // namespace rubble

using namespace rubble;

RubbleClient* rubble_connect_carried(const RubbleOptions* options, size_t size) {
    return guarded<RubbleClient*>(nullptr, [&] {
        auto queues = std::make_unique<DatagramQueues>();
        DatagramQueues* const lent = queues.get();
        RubbleClient* client = new_client(copy_in(options, size, "the options"), std::move(queues));
        client->queues = lent;
        return client;
    });
}

RubbleClient* rubble_open_recording_bytes(const uint8_t* bytes, size_t count) {
    return guarded<RubbleClient*>(nullptr, [&] {
        return new_client(std::make_unique<ReplayPlayer>(ByteView(&required(bytes, "the recording"), count)));
    });
}

int32_t rubble_put_datagram(RubbleClient* client, const uint8_t* bytes, size_t count) {
    return with_client(client, [&](RubbleClient& self) {
        if (count > max_datagram_bytes)
            throw InputError("a datagram has at most {} bytes", max_datagram_bytes);
        queues_of(self).put({&required(bytes, "the datagram"), count});
        return 0;
    });
}

int32_t rubble_take_datagram(RubbleClient* client, uint8_t* out, size_t capacity) {
    return with_client(client, [&](RubbleClient& self) {
        uint8_t* const first = &required(out, "the output");
        if (capacity < max_datagram_bytes)
            throw InputError("the output must hold {} bytes", max_datagram_bytes);
        const Bytes datagram = queues_of(self).take().value_or(Bytes());
        std::ranges::copy(datagram, first);
        return static_cast<int32_t>(datagram.size());
    });
}

int32_t rubble_leave(RubbleClient* client) {
    return with_client(client, [](RubbleClient& self) {
        say_goodbye(live_of(self));
        self.key_lock.reset();
        return 0;
    });
}

void rubble_close(RubbleClient* client) {
    const std::unique_ptr<RubbleClient> owned(client);
    guarded(0, [&] {
        if (!owned || owned->live == nullptr) return 0;
        say_goodbye(*owned->live);
        if (!owned->live->finished()) owned->live->advance(Instant::clock::now() + far_future);
        return 0;
    });
}
