#include "tests/bench/loopback.h"

#include <algorithm>
#include <utility>

namespace rubble {

OnOneCore::OnOneCore(int nth) {
    sched_getaffinity(0, sizeof(before_), &before_);
    nth %= CPU_COUNT(&before_);
    int core = 0;
    while (!CPU_ISSET(core, &before_) || nth-- > 0) ++core;
    cpu_set_t one{};
    CPU_SET(core, &one);
    sched_setaffinity(0, sizeof(one), &one);
}

OnOneCore::~OnOneCore() {
    sched_setaffinity(0, sizeof(before_), &before_);
}

LoopbackServer::LoopbackServer(const Scenario& scenario, int rooms) {
    set_log_style(OptionValues({{"log-level", {"error"}}}, {}));
    ServerConfig config;
    config.listen = {"127.0.0.1", 0};
    for (int room = 0; room < rooms; ++room) config.rooms.push_back({std::to_string(room), scenario});
    const auto note_tick = [this](Duration length) {
        const std::lock_guard lock(mutex_);
        const double before_ms = std::exchange(cpu_ms_, TickTimes::thread_cpu_ms());
        ++ticks_.count;
        ++ticks_played_;
        ticks_.wall.add(to_seconds(length) * 1e3);
        ticks_.cpu.add(cpu_ms_ - before_ms);
    };
    endpoint_ = host_.emplace(std::move(config), HostHooks{.tick_ended = note_tick}).endpoint();
    const OnOneCore first(0);
    thread_ = std::jthread([this] { host_->run(); });
}

LoopbackServer::Ticks LoopbackServer::take_ticks() {
    const std::lock_guard lock(mutex_);
    return std::exchange(ticks_, {});
}

LoopbackPlayers::~LoopbackPlayers() {
    for (Player& player : players_) {
        player.live.client().leave();
        player.live.advance(std::chrono::steady_clock::now());
    }
}

Client& LoopbackPlayers::add(int room, bool is_bot) {
    LiveOptions options{address_};
    options.client.connect.room = std::to_string(room);
    Player& player = players_.emplace_back(options, std::chrono::steady_clock::now());
    if (is_bot) player.bot.emplace(players_.size());
    return player.live.client();
}

void LoopbackPlayers::play_until(const std::function<bool()>& done) {
    const Instant began = std::chrono::steady_clock::now();
    for (Instant now = began; !done(); now = std::chrono::steady_clock::now()) {
        if (now - began > std::chrono::minutes(1)) throw std::runtime_error("the players waited in vain");
        std::int64_t phase = (now - began) / std::chrono::milliseconds(100);
        for (Player& player : players_) {
            player.live.advance(std::chrono::steady_clock::now());
            if (const auto failure = player.live.failure()) throw std::runtime_error(*failure);
            if (player.bot) {
                steer(player.live.client(), *player.bot);
            } else {
                player.live.client().set_input({.move = static_cast<std::int8_t>(++phase % 16 < 8 ? 1 : -1)});
            }
        }
        std::this_thread::sleep_until(now + duration_of(1));
    }
}

void LoopbackPlayers::play_for(double seconds) {
    const Instant end = std::chrono::steady_clock::now() + from_seconds(seconds);
    play_until([&] { return std::chrono::steady_clock::now() >= end; });
}

bool LoopbackPlayers::all_playing() const {
    return std::ranges::all_of(
        players_, [](const Player& player) { return player.live.client().state() == ClientState::playing; });
}

double other_threads_cpu_ms() {
    return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC - TickTimes::thread_cpu_ms();
}

}  // namespace rubble
