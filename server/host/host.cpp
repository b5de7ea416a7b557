#include "server/host/host.h"

#include <algorithm>
#include <csignal>
#include <iterator>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "server/host/agones/agones.h"
#include "server/host/http/http.h"
#include "server/host/levels/level_watcher.h"
#include "server/host/levels/next_levels.h"
#include "server/host/play/web_service.h"
#include "server/host/rooms/tick_pool.h"
#include "server/host/stop_signals.h"
#include "server/host/udp/game_port.h"
#include "server/host/udp/router.h"

namespace rubble {

namespace asio = boost::asio;

namespace {

constexpr unsigned max_reading_threads = 16;
constexpr Duration housekeeping_interval = TickPool::balance_interval;
constexpr Duration quota_interval = std::chrono::seconds(2);
/// How long into a shutdown reports are still tried. It leaves time to log the rest before the process's
/// deadline.
constexpr Duration reports_timeout = StopSignals::timeout - std::chrono::seconds(4);

}  // namespace

struct Host::State {
    ServerConfig config;
    HostHooks hooks;
    asio::io_context io{1};
    TickPool pool;
    /// For the disk, which neither housekeeping nor a tick may wait for.
    asio::io_context disk_io{1};
    GamePort port{config.listen, std::min(config.threads, max_reading_threads)};
    std::optional<StopSignals> signals;
    asio::steady_timer housekeeping{io};
    asio::steady_timer quota_timer{disk_io};

    SharedState shared{config, room_services(), [this](const auto& room) { start(room); }};
    NextLevels next_levels{shared};
    LevelWatcher watcher{shared};
    Router router{shared};
    std::optional<WebService> web;
    std::optional<HttpService> http;
    std::optional<AgonesReporter> agones;

    Instant drain_until;
    std::optional<Instant> last_had_players;
    bool any_failed = false;
    /// The last regular room to end did so by itself.
    bool has_run_out = false;

    RoomServices room_services() {
        return {
            [this](const Outbox& out) { return send(out); },
            [this](ConnectionId id) { asio::post(io, [this, id] { router.release(id); }); },
            [this](DisconnectCode code) { asio::post(io, [this, code] { router.count_refusal(code); }); },
            hooks.tick_ended,
            [this](const std::string& room, RulesReport report, std::function<void()> settled) {
                shared.reports.add(room, std::move(report), std::move(settled));
            },
            [this](const std::string& room, const std::string& level) { next_levels.request(room, level); }};
    }

    void start(const std::shared_ptr<HostedRoom>& room) {
        router.restore_tokens_of(*room, std::time(nullptr));
        pool.add(room);
    }

    DatagramHandler route() { return std::bind_front(&Router::receive, &router); }

    std::size_t send(const Outbox& datagrams) {
        const auto is_for_web = [](const Datagram& datagram) { return is_websocket(datagram.peer); };
        if (!web || std::ranges::none_of(datagrams, is_for_web)) return port.send(datagrams);
        Outbox for_web;
        Outbox for_port;
        std::ranges::partition_copy(datagrams, std::back_inserter(for_web), std::back_inserter(for_port),
                                    is_for_web);
        return port.send(for_port) + web->send(std::move(for_web));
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
        shared.reports.give_up_at(std::chrono::steady_clock::now() + reports_timeout);
        shared.rooms.stop_all({DisconnectCode::shutting_down});
    }

    void retire_room(const HostedRoom& hosted) {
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

    void do_housekeeping() {
        const Instant now = std::chrono::steady_clock::now();
        router.do_housekeeping(now, std::time(nullptr));
        if (!hooks.has_no_spare_threads) pool.balance(shared.rooms.all(), now);
        std::optional<bool> one_ran_out;
        for (const auto& room : shared.take_finished_rooms()) {
            retire_room(*room);
            if (room->kind() == RoomKind::regular)
                one_ran_out = one_ran_out.value_or(false) || !room->was_told_to_stop();
        }
        has_run_out = one_ran_out.value_or(has_run_out);
        if (is_time_to_stop(now)) begin_stopping();
        // A server whose last room the admin closed waits for the next to be opened.
        if (shared.rooms.all().empty() && (has_run_out || shared.phase == ServerPhase::stopping)) io.stop();
        housekeeping.expires_after(housekeeping_interval);
        housekeeping.async_wait([this](std::error_code) { do_housekeeping(); });
    }

    void keep_quota() {
        std::set<std::string> rooms;
        for (const RoomPlan& plan : config.rooms) rooms.insert(plan.name);

        enforce_quota(*config.recording.folder, *config.recording.quota_bytes, rooms);
        quota_timer.expires_after(quota_interval);
        quota_timer.async_wait([this](std::error_code) { keep_quota(); });
    }

    void run_threads() {
        std::jthread disk_thread;
        const std::shared_ptr<void> stop_first(nullptr, [this](void*) {
            port.stop();
            shared.player_rooms.stop();
            pool.stop();
            disk_io.stop();
        });
        pool.start(config.threads);
        if (config.recording.quota_bytes) {
            asio::post(disk_io, [this] { keep_quota(); });
            disk_thread = std::jthread([this] { disk_io.run(); });
        }
        port.start(route());
        io.run();
    }
};

Host::Host(ServerConfig config, HostHooks hooks) : state_(new State{std::move(config), std::move(hooks)}) {
    const ServerConfig& own = state_->config;
    if (own.http) state_->http.emplace(*own.http, state_->shared);
    if (own.web) state_->web.emplace(*own.web, state_->shared, state_->route());
    if (own.new_key_file) write_key_file(*own.new_key_file, own.listener.secret_key);
    if (std::error_code absent; own.ban_file && !std::filesystem::exists(*own.ban_file, absent))
        state_->shared.save_bans();
    if (own.report_file) state_->shared.reports.deliver_to(file_sink(*own.report_file));
    if (own.report_url) state_->shared.reports.deliver_to(url_sink(*own.report_url));
    state_->shared.rooms.open_planned();
}

Host::~Host() = default;

Endpoint Host::endpoint() const {
    return state_->port.endpoint();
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
    state.do_housekeeping();
    state.shared.phase = ServerPhase::ready;
    log_line(LogLevel::info, "server key " + key_text(server_public_key(state.config.listener.secret_key)));
    if (state.http) log_line(LogLevel::info, "HTTP on " + host_port_text(state.http->address()));
    if (state.web) log_line(LogLevel::info, "web on " + host_port_text(state.web->address()));
    log_line(LogLevel::info, "listening on " + endpoint_text(endpoint()));
    if (state.config.agones_port) state.agones.emplace(*state.config.agones_port, state.shared);
    if (state.config.watch) state.watcher.start();
    state.run_threads();

    state.shared.phase = ServerPhase::stopping;
    for (const auto& room : state.shared.rooms.all()) state.retire_room(*room);
    state.shared.reports.close();
    return !state.any_failed;
}

void Host::stop() {
    asio::post(state_->io, [this] { state_->begin_stopping(); });
}

}  // namespace rubble
