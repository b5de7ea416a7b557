// The ticks a second that the real server plays on one core and on two, when its rooms are always late. Its
// players are real bots on loopback sockets. They need a core too, and if they ran beside the server they
// would fill its idle time and hide it. So the two take turns, and only the server's are timed, on one core
// and on two by turns. What the bots have to say is sent in the server's turn, so that reading the port
// counts.

#include <condition_variable>
#include <filesystem>

#include "client/io/udp_socket.h"
#include "tests/bench/loopback.h"

namespace rubble {
namespace {

constexpr int turn_rooms = 32;
constexpr int bots_in_a_turn_room = 8;
constexpr int most_cores = 2;
/// For each room. Snapshots go every other tick.
constexpr int ticks_a_turn = 2;
constexpr int warm_up_turns = 40;
constexpr int timed_turns = 240;

/// Moves all threads of the process among the cores that it may use now, and frees them at its end.
class ProcessCores {
public:
    ProcessCores() { sched_getaffinity(0, sizeof(all_), &all_); }
    ~ProcessCores() { keep_to(count()); }

    int count() const { return CPU_COUNT(&all_); }

    void keep_to(int cores) const {
        cpu_set_t first = all_;
        for (int core = CPU_SETSIZE - 1; CPU_COUNT(&first) > cores; --core) CPU_CLR(core, &first);
        for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task"))
            sched_setaffinity(std::stoi(thread.path().filename()), sizeof(first), &first);
    }

private:
    cpu_set_t all_{};
};

/// Holds the threads that tick rooms, between the server's turns. It is open until the first of them.
class TickGate {
public:
    void end_tick() {
        std::unique_lock lock(mutex_);
        if (--ticks_left_ > 0 || is_open_) return;
        ++held_;
        changed_.notify_all();
        changed_.wait(lock, [this] { return is_open_ || passes_ > 0; });
        --held_;
        --passes_;
    }

    void let_through(int threads, int ticks) {
        const std::lock_guard lock(mutex_);
        is_open_ = false;
        passes_ = threads;
        ticks_left_ = ticks;
        changed_.notify_all();
    }

    /// Returns how many ticks more than those that were let through had already begun.
    int await_turns_end() {
        std::unique_lock lock(mutex_);
        if (!changed_.wait_for(lock, std::chrono::minutes(1),
                               [this] { return held_ == most_cores && passes_ == 0; }))
            throw std::runtime_error("the rooms have stopped");
        return -ticks_left_;
    }

    void open() {
        const std::lock_guard lock(mutex_);
        is_open_ = true;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    bool is_open_ = true;
    int ticks_left_ = 0;
    int passes_ = 0;
    int held_ = 0;
};

/// A bot with a socket of its own, which speaks only when it is told to.
class TurnTakingBot {
public:
    TurnTakingBot(const Endpoint& server, int number, Instant now)
        : socket_(endpoint_text(server), {}, now),
          client_({.connect = {.server = socket_.server(), .room = std::to_string(number % turn_rooms)}},
                  now),
          bot_(number) {}

    bool is_playing() const { return client_.state() == ClientState::playing; }

    void choose_input() { steer(client_, bot_); }

    void advance(Instant now) {
        for (const Bytes& datagram : socket_.receive(now)) client_.receive(socket_.server(), datagram, now);
        client_.advance(now, unsent_);
        client_.take_events();
        if (client_.reason()) throw std::runtime_error(describe(*client_.reason()));
    }

    void speak(Instant now) { socket_.send(std::exchange(unsent_, {}), now); }

private:
    UdpSocket socket_;
    Client client_;
    Bot bot_;
    Outbox unsent_;
};

/// They stand still meanwhile, so every room's match is at its start.
std::list<TurnTakingBot> joined_bots(const Endpoint& server, Instant& now) {
    std::list<TurnTakingBot> bots;
    for (int number = 0; number < turn_rooms * bots_in_a_turn_room; ++number)
        bots.emplace_back(server, number, now);
    while (!std::ranges::all_of(bots, &TurnTakingBot::is_playing)) {
        now += duration_of(1);
        for (TurnTakingBot& bot : bots) {
            bot.advance(now);
            bot.speak(now);
        }
        std::this_thread::sleep_until(now);
    }
    return bots;
}

/// On one core, and on two.
std::array<double, most_cores> ticks_a_second_by_cores(const Endpoint& server, TickGate& gate) {
    const ProcessCores process;
    if (process.count() < most_cores) throw std::runtime_error("the measure \"cores\" needs two cores");
    // The bots' clock moves a tick a frame, so that it keeps pace with the rooms.
    Instant bots_now = std::chrono::steady_clock::now();
    std::list<TurnTakingBot> bots = joined_bots(server, bots_now);
    gate.let_through(0, 0);
    gate.await_turns_end();

    std::array<double, most_cores> ticks{};
    std::array<double, most_cores> seconds{};
    for (int turn = -warm_up_turns; turn < timed_turns; ++turn) {
        for (int tick = 0; tick < ticks_a_turn; ++tick) {
            bots_now += duration_of(1);
            for (TurnTakingBot& bot : bots) {
                bot.choose_input();
                bot.advance(bots_now);
            }
        }
        const int cores = 1 + (turn & 1);
        process.keep_to(cores);
        const Instant began = std::chrono::steady_clock::now();
        gate.let_through(cores, turn_rooms * ticks_a_turn);
        for (TurnTakingBot& bot : bots) bot.speak(bots_now);
        const int played = turn_rooms * ticks_a_turn + gate.await_turns_end();
        if (turn >= 0) {
            ticks[cores - 1] += played;
            seconds[cores - 1] += to_seconds(std::chrono::steady_clock::now() - began);
        }
        // However fast the machine, no room catches up and waits for its clock.
        std::this_thread::sleep_until(began + duration_of(ticks_a_turn + 1));
    }
    return {ticks[0] / seconds[0], ticks[1] / seconds[1]};
}

const Measure cores_measure("cores", [] {
    set_log_style(OptionValues({{"log-level", {"error"}}}, {}));
    const Scenario scenario = builtin_scenario();
    ServerConfig config;
    config.listen = {"127.0.0.1", 0};
    config.threads = most_cores;
    for (int room = 0; room < turn_rooms; ++room) config.rooms.push_back({std::to_string(room), scenario});
    TickGate gate;
    Host host(std::move(config),
              {.tick_ended = [&](Duration) { gate.end_tick(); }, .has_no_spare_threads = true});
    const std::jthread serving([&](const std::stop_token& token) {
        const std::stop_callback stop(token, [&] {
            gate.open();
            host.stop();
        });
        host.run();
    });
    const auto [one, two] = ticks_a_second_by_cores(host.endpoint(), gate);
    return std::vector<Result>{
        {"32 rooms of 8 bots on real sockets: one core", one, "ticks/s"},
        {"32 rooms of 8 bots on real sockets: two cores", two, "ticks/s"},
        {"32 rooms of 8 bots on real sockets: two cores against one", two / one, "times", 1.8}};
});

}  // namespace
}  // namespace rubble
