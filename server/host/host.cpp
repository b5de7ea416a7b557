#include "server/host/host.h"

#include <csignal>

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>

#include "common/core/error.h"
#include "server/host/agones/agones.h"
#include "server/host/http/http.h"
#include "server/host/levels/level_watcher.h"
#include "server/host/levels/next_levels.h"
#include "server/host/stop_signals.h"
#include "server/host/udp/datagram_io.h"
#include "server/host/udp/router.h"

namespace rubble {

namespace {

using asio::ip::udp;

constexpr Duration housekeeping_interval = std::chrono::milliseconds(50);
constexpr Duration quota_interval = std::chrono::seconds(2);
/// Into a shutdown. The reports that are left are then logged before the process's deadline, whatever is
/// stuck.
constexpr Duration reports_patience = StopSignals::patience - std::chrono::seconds(4);

udp::socket open_game_socket(asio::io_context& io, const HostPort& address) {
    udp::socket socket(io);
    try {
        udp::endpoint endpoint(udp::v6(), address.port);
        if (address.host.empty()) {
            std::error_code no_ipv6;
            socket.open(udp::v6(), no_ipv6);
            if (no_ipv6) endpoint = {udp::v4(), address.port};
        } else {
            endpoint =
                *udp::resolver(io)
                     .resolve(address.host, std::to_string(address.port), udp::resolver::numeric_service)
                     .begin();
        }
        if (!socket.is_open()) socket.open(endpoint.protocol());
        if (endpoint.address().is_v6()) socket.set_option(asio::ip::v6_only(false));
        prepare_socket(socket.native_handle());
        socket.bind(endpoint);
    } catch (const std::system_error& error) {
        throw InputError(
            "cannot listen on {}: {}", host_port_text(address),
            error.code() == asio::error::address_in_use ? "the port is in use" : error.code().message());
    }
    return socket;
}

/// Ticks a room on the pool, one tick a turn so that a late room cannot starve the others.
void tick_until_asleep(const std::shared_ptr<HostedRoom>& room,
                       const std::shared_ptr<asio::steady_timer>& timer) {
    const std::optional<Instant> due = room->tick();
    if (!due) return;
    timer->expires_at(*due);
    timer->async_wait([room, timer](std::error_code) { tick_until_asleep(room, timer); });
}

}  // namespace

struct Host::State {
    ServerConfig config;
    HostHooks hooks;
    asio::io_context io{1};
    asio::io_context pool;
    /// For the disk, which neither the socket nor a tick may wait for.
    asio::io_context chores{1};
    udp::socket socket = open_game_socket(io, config.listen);
    int descriptor = socket.native_handle();
    std::optional<StopSignals> signals;
    asio::steady_timer housekeeping{io};
    asio::steady_timer quota_timer{chores};

    SharedState shared{config, room_services(), [this](const auto& room) { start_room(room); }};
    NextLevels next_levels{shared};
    LevelWatcher watcher{shared};
    Router router{shared};
    DatagramReader reader;
    std::optional<HttpService> http;
    std::optional<AgonesReporter> agones;

    Instant drain_until;
    std::optional<Instant> last_had_players;
    bool any_failed = false;

    RoomServices room_services() {
        return {
            [this](const Outbox& out) { return send_datagrams(descriptor, out); },
            [this](ConnectionId id) { asio::post(io, [this, id] { router.release(id); }); },
            [this](DisconnectCode code) { asio::post(io, [this, code] { router.count_refusal(code); }); },
            hooks.tick_ended,
            [this](const std::string& room, const std::string& level, RulesReport report) {
                shared.reports.add(room, level, std::move(report));
            },
            [this](const std::string& room, const std::string& level) { next_levels.request(room, level); }};
    }

    void start_room(const std::shared_ptr<HostedRoom>& room) {
        room->set_alarm([this, weak = std::weak_ptr(room)] {
            asio::post(pool, [this, awake = weak.lock()] {
                tick_until_asleep(awake, std::make_shared<asio::steady_timer>(pool));
            });
        });
        room->wake();
    }

    /// One batch a turn, so that a flood cannot keep out the timers and a signal.
    void read_socket() {
        Outbox out;
        const std::span<const ReceivedDatagram> batch = reader.read(descriptor);
        const Instant now = std::chrono::steady_clock::now();
        for (const ReceivedDatagram& datagram : batch)
            router.receive(datagram.from, datagram.bytes, now, out);
        send_datagrams(descriptor, out);
        socket.async_wait(udp::socket::wait_read, [this](std::error_code) { read_socket(); });
    }

    void take_signal(int number) {
        if (shared.phase == ServerPhase::stopping) {
            io.stop();
        } else if (number == SIGTERM && shared.phase == ServerPhase::ready && config.drain > Duration()) {
            shared.phase = ServerPhase::draining;
            drain_until = std::chrono::steady_clock::now() + config.drain;
            log_line(LogLevel::info, fmt::format("draining for up to {} s", to_seconds(config.drain)));
        } else {
            begin_stopping();
        }
    }

    void begin_stopping() {
        if (shared.phase.exchange(ServerPhase::stopping) == ServerPhase::stopping) return;
        log_line(LogLevel::info, "shutting down");
        shared.reports.give_up_at(std::chrono::steady_clock::now() + reports_patience);
        shared.rooms.stop_all({DisconnectCode::shutting_down});
    }

    void bury(const HostedRoom& hosted) {
        router.release_all_of(hosted);
        any_failed = any_failed || hosted.failed();
        if (hosted.failed()) return;
        hosted.inspect([&](const Room& room) {
            log_line(LogLevel::info, fmt::format("ended at tick {}", room.simulation().tick()),
                     hosted.name());
            if (hooks.room_ended) hooks.room_ended(hosted.name(), room.simulation());
        });
    }

    bool is_time_to_stop(Instant now) {
        const bool has_players = shared.players() > 0;
        if (has_players) last_had_players = now;
        if (shared.phase == ServerPhase::draining) return !has_players || now >= drain_until;
        if (has_players || (agones && agones->keeps_seats())) return false;
        const std::optional<Instant> allocated_at = agones ? agones->allocated_at() : std::nullopt;
        if (allocated_at > last_had_players)
            return config.allocation_timeout && now - *allocated_at >= *config.allocation_timeout;
        return config.exit_when_empty && last_had_players &&
               now - *last_had_players >= *config.exit_when_empty;
    }

    void keep_house() {
        const Instant now = std::chrono::steady_clock::now();
        router.keep_house(now, std::time(nullptr));
        bool one_ran_out = false;
        for (const auto& room : shared.rooms.take_finished()) {
            bury(*room);
            one_ran_out = one_ran_out || !room->was_told_to_stop();
        }
        if (is_time_to_stop(now)) begin_stopping();
        // A server whose last room the admin closed waits for the next to be opened.
        if (shared.rooms.all().empty() && (one_ran_out || shared.phase == ServerPhase::stopping)) io.stop();
        housekeeping.expires_after(housekeeping_interval);
        housekeeping.async_wait([this](std::error_code) { keep_house(); });
    }

    void keep_quota() {
        enforce_quota(*config.recording.folder, *config.recording.quota_bytes);
        quota_timer.expires_after(quota_interval);
        quota_timer.async_wait([this](std::error_code) { keep_quota(); });
    }

    void run_threads() {
        const auto keep_pool = asio::make_work_guard(pool);
        std::vector<std::jthread> threads;
        const std::shared_ptr<void> stop_first(nullptr, [this](void*) {
            pool.stop();
            chores.stop();
        });
        for (unsigned count = 0; count < config.threads; ++count)
            threads.emplace_back([this] { pool.run(); });
        if (config.recording.quota_bytes) {
            asio::post(chores, [this] { keep_quota(); });
            threads.emplace_back([this] { chores.run(); });
        }
        io.run();
    }
};

Host::Host(ServerConfig config, HostHooks hooks) : state_(new State{std::move(config), std::move(hooks)}) {
    const ServerConfig& own = state_->config;
    if (own.http) state_->http.emplace(*own.http, state_->shared);
    if (own.new_key_file) write_key_file(*own.new_key_file, own.listener.secret_key);
    if (std::error_code absent; own.ban_file && !std::filesystem::exists(*own.ban_file, absent))
        state_->shared.save_bans();
    if (own.report_file) state_->shared.reports.deliver_to(file_sink(*own.report_file));
    if (own.report_url) state_->shared.reports.deliver_to(url_sink(*own.report_url));
    state_->shared.rooms.open_planned();
}

Host::~Host() = default;

Endpoint Host::endpoint() const {
    return endpoint_of(state_->socket.local_endpoint().data());
}

void Host::handle_signals() {
    // A log's reader that has gone must not end the match.
    std::signal(SIGPIPE, SIG_IGN);
    state_->signals.emplace(state_->config.drain, [state = state_.get()](int number) {
        asio::post(state->io, [state, number] { state->take_signal(number); });
    });
}

bool Host::run() {
    State& state = *state_;
    state.keep_house();
    state.shared.phase = ServerPhase::ready;
    log_line(LogLevel::info, "server key " + key_text(server_public_key(state.config.listener.secret_key)));
    if (state.http) log_line(LogLevel::info, "HTTP on " + host_port_text(state.http->address()));
    log_line(LogLevel::info, "listening on " + endpoint_text(endpoint()));
    if (state.config.agones_port) state.agones.emplace(*state.config.agones_port, state.shared);
    if (state.config.watch) state.watcher.start();
    state.read_socket();
    state.run_threads();

    state.shared.phase = ServerPhase::stopping;
    for (const auto& room : state.shared.rooms.all()) state.bury(*room);
    state.shared.reports.close();
    return !state.any_failed;
}

void Host::stop() {
    asio::post(state_->io, [this] { state_->begin_stopping(); });
}

}  // namespace rubble
