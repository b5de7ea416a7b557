#include <barrier>

#include "tests/bench/loopback.h"
#include "tests/support/virtual_match.h"

namespace rubble {
namespace {

constexpr Pixel spread_level_px{8192, 4096};
constexpr int spread_storeys = 8;
constexpr int spread_columns = 16;

Pixel spread_home(int index) {
    constexpr int storey_px = spread_level_px.y / spread_storeys;
    constexpr int column_px = spread_level_px.x / spread_columns;
    return {index % spread_columns * column_px + column_px / 2, index / spread_columns * storey_px + 390};
}

struct SpreadCost {
    double kilobits_per_s = 0;
    double server_ms = 0;
};

/// Players walk, jump, shoot and dig about evenly spaced homes. The network is simulated, so there are no
/// system calls in the server's time. The server has a thread and a core of its own, so that the clients
/// share neither its heap nor its caches.
SpreadCost spread_cost(int players, bool filters, int columns = spread_columns) {
    TestLevel level(spread_level_px.x, spread_level_px.y);
    for (int storey = 0; storey < spread_storeys; ++storey) {
        const int top = spread_home(storey * spread_columns).y + 10;
        level.terrain({0, top, spread_level_px.x, 60}).solid({0, top + 60, spread_level_px.x, 20});
    }
    // 37 is prime to the number of homes, so neighbours do not get neighbouring slots.
    for (int player = 0; player < players; ++player) {
        const int home = player * 37 % (columns == spread_columns ? spread_storeys * columns : players);
        level.level.spawns.push_back({spread_home(home / columns * spread_columns + home % columns)});
    }
    level.settings.character.health = 1'000'000;
    level.settings.network.max_players = players;
    level.settings.network.view_width = filters ? 1280 : 0;
    level.settings.network.view_height = filters ? 720 : 0;
    VirtualMatch match(level);
    std::vector<Fidget> fidgets;
    std::vector<int> homes;
    for (int player = 0; player < players; ++player) match.connect({}, "rtt=50");
    match.run(1.5);
    for (const Client& client : match.clients) {
        if (!client.slot()) throw std::runtime_error("a player did not get in");
        fidgets.emplace_back(fidgets.size());
        homes.push_back(character_named(client.view(), client.name())->state.centre.x);
    }

    constexpr int seconds = 3;
    const auto bytes_sent = [&] { return static_cast<double>(match.room.stats().bytes_sent); };
    TickTimes times;
    double bytes_before = 0;
    std::barrier turn(2);
    const std::jthread server([&] {
        const OnOneCore own(0);
        for (int tick = -ticks_per_second; tick < seconds * ticks_per_second; ++tick) {
            turn.arrive_and_wait();
            if (tick == 0) {
                times = {};
                bytes_before = bytes_sent();
            }
            times.time([&] { match.step_server(); });
            turn.arrive_and_wait();
        }
    });
    const OnOneCore other(1);
    for (int tick = -ticks_per_second; tick < seconds * ticks_per_second; ++tick) {
        for (int player = 0; player < players; ++player) {
            Client& client = match.clients[player];
            client.set_input(fidgets[player].fight(client, homes[player] - 150, homes[player] + 150));
        }
        match.network.advance(duration_of(1));
        turn.arrive_and_wait();
        turn.arrive_and_wait();
        match.step_clients();
    }
    return {(bytes_sent() - bytes_before) * 8e-3 / seconds / players, times.mean_ms()};
}

const Measure spread_measure("spread", [] {
    const SpreadCost few = spread_cost(16, true);
    const SpreadCost few_as_close = spread_cost(16, true, 4);
    const SpreadCost many = spread_cost(128, true);
    const SpreadCost unfiltered = spread_cost(128, false);
    return std::vector<Result>{
        {"128 players spread out: to each, with a 1280x720 view", many.kilobits_per_s, "kbit/s"},
        {"128 players spread out: to each, with no view size", unfiltered.kilobits_per_s, "kbit/s"},
        {"128 players spread out: bytes with the view against without",
         many.kilobits_per_s / unfiltered.kilobits_per_s,
         "times",
         {},
         0.2},
        {"16 players spread out: the server's mean tick", few.server_ms, "ms"},
        {"128 players spread out: the server's mean tick", many.server_ms, "ms"},
        {"128 players spread out: the server's time against 16", many.server_ms / few.server_ms, "times"},
        {"the same, against 16 who live as close together",
         many.server_ms / few_as_close.server_ms,
         "times",
         {},
         9}};
});

}  // namespace
}  // namespace rubble
