#include <array>
#include <cmath>
#include <cstdio>
#include <utility>

#include "client/library/handle.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

thread_local std::array<char, 1024> last_error{};

RubbleState state_of(const RubbleClient& client) {
    if (client.replay != nullptr) return client.replay->at_end() ? RUBBLE_ENDED : RUBBLE_PLAYING;
    switch (client.live->client().state()) {
        case ClientState::connecting: return RUBBLE_CONNECTING;
        case ClientState::loading: return RUBBLE_LOADING;
        case ClientState::playing: return RUBBLE_PLAYING;
        case ClientState::reconnecting: return RUBBLE_RECONNECTING;
        case ClientState::closed: break;
    }
    return client.failure.empty() ? RUBBLE_ENDED : RUBBLE_FAILED;
}

void describe_connection(const Client& core, RubbleStatus& status) {
    const ConnectionStats link = core.stats().connection;
    const Progress download = core.download();
    status.sending = core.is_sending();
    status.name = core.name().c_str();
    status.progress = static_cast<float>(download.received_bytes) /
                      std::max(static_cast<float>(download.total_bytes), 1.0F);
    status.round_trip_s = std::chrono::duration<float>(link.round_trip).count();
    status.loss = static_cast<float>(link.incoming_loss);
    status.received_bytes_per_s = static_cast<float>(link.received_bytes_per_s);
}

ReplayPlayer& replay_of(RubbleClient& client) {
    if (client.replay == nullptr) throw InputError("this needs a recording, not a live match");
    return *client.replay;
}

Pixel checked_pixel(RubblePoint point) {
    if (!std::isfinite(point.x) || !std::isfinite(point.y)) throw InputError("a point is not finite");
    constexpr auto most = static_cast<float>(max_coordinate_px);
    return pixel_at({std::clamp(point.x, -most, most), std::clamp(point.y, -most, most)});
}

}  // namespace

void set_last_error(const char* message) noexcept {
    std::snprintf(last_error.data(), last_error.size(), "%s", message);
}

void take_news(RubbleClient& client) {
    Source& source = *client.source;
    if (client.live != nullptr && client.failure.empty())
        client.failure = client.live->failure().value_or("");
    if (client.replay != nullptr) client.failure = client.replay->flaw();
    if (source.generation() == 0) return;
    std::vector<Rect> changes = source.take_changes();
    client.events = source.take_events();
    const World& world = source.world();
    if (client.source_generation != source.generation()) {
        client.source_generation = source.generation();
        client.art = std::make_unique<LevelArt>(world.level(), source.setup().settings);
    }
    // Callers make their textures once a generation.
    if (std::exchange(client.art->picture_count, world.picture_count()) != world.picture_count()) {
        ++client.generation;
        changes = {world.terrain().area()};
    }
    client.changes.insert(client.changes.end(), changes.begin(), changes.end());
    client.art->sprites.observe(client.events);
    if (client.presented) client.presented->observe(client.events);
    if (client.on_news) client.on_news(changes, client.events);
}

LiveMatch& live_of(RubbleClient& client) {
    if (client.live == nullptr) throw InputError("this needs a live match, not a recording");
    return *client.live;
}

const Source& match_of(const RubbleClient& client) {
    if (client.generation == 0) throw InputError("there is no match yet");
    return *client.source;
}

}  // namespace rubble

using namespace rubble;

const char* rubble_version() {
    return RUBBLE_VERSION;
}

const char* rubble_last_error() {
    return last_error.data();
}

int32_t rubble_poll(RubbleClient* client) {
    return with_client(client, [](RubbleClient& self) {
        self.changes.clear();
        try {
            const Instant now = Instant::clock::now();
            if (self.presented) self.presented->control(now);
            self.source->advance(now);
        } catch (const ConnectionError& error) {
            self.failure = error.what();
            live_of(self).client().leave();
        }
        take_news(self);
        if (self.live != nullptr && self.live->client().reason()) self.key_lock.reset();
        return static_cast<int32_t>(state_of(self));
    });
}

int32_t rubble_get_status(RubbleClient* client, RubbleStatus* out, size_t size) {
    return with_client(client, [&](const RubbleClient& self) {
        RubbleStatus status{.message = self.failure.c_str(),
                            .name = "",
                            .generation = self.generation,
                            .state = state_of(self),
                            .slot = -1};
        if (self.live != nullptr) describe_connection(self.live->client(), status);
        if (self.replay != nullptr) {
            status.first_tick = self.replay->playback().first_tick();
            status.last_tick = self.replay->playback().last_tick();
        }
        if (self.generation != 0) {
            status.time_ticks = self.source->time();
            if (const std::optional<Slot> slot = self.source->slot()) status.slot = *slot;
        }
        copy_out(status, out, size);
        return 0;
    });
}

int32_t rubble_set_input(RubbleClient* client, const RubbleInput* input, size_t size) {
    return with_client(client, [&](RubbleClient& self) {
        const RubbleInput given = copy_in(input, size, "the input");
        if (!std::isfinite(given.aim_degrees)) throw InputError("the aim is not finite");
        if (static_cast<std::size_t>(given.weapon) >= max_weapons)
            throw InputError("there is no weapon {}", given.weapon);
        live_of(self).client().set_input({.move = static_cast<std::int8_t>(std::clamp(given.move, -1, 1)),
                                          .jump = given.jump != 0,
                                          .fire = given.fire != 0,
                                          .carve = given.carve != 0,
                                          .aim = aim_of_degrees(std::fmod(given.aim_degrees, 360)),
                                          .weapon = static_cast<WeaponIndex>(given.weapon),
                                          .target = checked_pixel(given.target),
                                          .climb = static_cast<std::int8_t>(std::clamp(given.climb, -1, 1))});
        return 0;
    });
}

int32_t rubble_set_focus(RubbleClient* client, float x, float y) {
    return with_client(client, [&](RubbleClient& self) {
        live_of(self).client().set_focus(checked_pixel({x, y}));
        return 0;
    });
}

int32_t rubble_send(RubbleClient* client, const char* name, const char* args) {
    return with_client(client, [&](RubbleClient& self) {
        Client& core = live_of(self).client();
        if (core.state() == ClientState::closed) throw InputError("the connection is closed");
        core.send(&required(name, "the command's name"), text_or_empty(args));
        return 0;
    });
}

int32_t rubble_set_speed(RubbleClient* client, double speed) {
    return with_client(client, [&](RubbleClient& self) {
        const bool in_range = speed >= least_playback_speed && speed <= greatest_playback_speed;
        if (speed != 0 && !in_range) throw InputError("a speed is 0, or from 1/16 to 64");
        replay_of(self).set_paused(speed == 0);
        if (speed != 0) replay_of(self).set_speed(speed);
        return 0;
    });
}

int32_t rubble_seek(RubbleClient* client, uint32_t tick) {
    return with_client(client, [&](RubbleClient& self) {
        ReplayPlayer& replay = replay_of(self);
        self.changes.clear();
        self.events.clear();
        if (self.presented) {
            self.presented->seek(tick);
        } else {
            replay.seek(tick);
            take_news(self);
        }
        return 0;
    });
}
