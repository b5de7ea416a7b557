#include "server/replication/snapshot_feed.h"
#include "tests/bench/measure.h"
#include "tests/support/heap.h"
#include "tests/support/virtual_match.h"

namespace rubble {
namespace {

struct StormBits {
    /// Of the groups with their headers, and of whole Snapshot messages.
    double groups = 0;
    double messages = 0;
};

/// Bits a block a snapshot over the 300 ticks of a storm of 1,008 blocks a row, at 30 Hz, for a client whose
/// newest acknowledged snapshot is 100 ms old.
StormBits storm_bits(int rows, Encoding encoding, bool takes_unacked_baselines = false) {
    TestLevel level = storm_level(rows);

    Simulation simulation(level.setup());
    GroupHistory history(simulation.setup());
    SnapshotFeed feed(encoding, takes_unacked_baselines);
    std::vector<Tick> sent_at;
    MessageId acknowledged = 0;
    StormBits bits;
    double blocks = 0;
    for (simulation.step(std::array{storm_command(rows)}); simulation.tick() <= 300; simulation.step()) {
        if (simulation.tick() % 2 != 0) continue;
        history.record(simulation.view());
        for (const BurstView& burst : simulation.view().bursts)
            blocks += static_cast<double>(burst.blocks.size());
        while (acknowledged < sent_at.size() && sent_at[acknowledged] + 6 <= simulation.tick())
            feed.note_delivered(acknowledged++);
        feed.send(history, {.tick = simulation.tick()}, {}, 1 << 20, [&](ByteView message) {
            Snapshot so_far{.encoding = encoding};
            for (const GroupRecord& group : decode_snapshot(message).groups) {
                bits.groups += 8.0 * static_cast<double>(added_bytes(so_far, group));
                so_far.groups.push_back(group);
            }
            bits.messages += 8.0 * static_cast<double>(message.size());
            sent_at.push_back(simulation.tick());
            return sent_at.size() - 1;
        });
    }
    return {bits.groups / blocks, bits.messages / blocks};
}

const Measure snapshot_size("snapshots", [] {
    const StormBits clean = storm_bits(1, Encoding::packed, true);
    return std::vector<Result>{
        {.name = "1,008 blocks, packed, on a link that loses nothing",
         .value = clean.groups,
         .unit = "bits a block",
         .at_most = 3.5},
        {"the same, with message headers", clean.messages, "bits a block"},
        {.name = "against acknowledged baselines, as after a loss",
         .value = storm_bits(1, Encoding::packed).groups,
         .unit = "bits a block",
         .at_most = 6},
        {"plain, with message headers", storm_bits(1, Encoding::plain).messages, "bits a block"},
        {.name = "5,040 blocks, packed, on a link that loses nothing",
         .value = storm_bits(5, Encoding::packed, true).groups,
         .unit = "bits a block",
         .at_most = 3.5},
        {"against acknowledged baselines, as after a loss", storm_bits(5, Encoding::packed).groups,
         "bits a block"}};
});

const Measure walking_traffic("walking", [] {
    return std::vector<Result>{
        {.name = "8 players, to each, packed",
         .value = walking_kilobits_per_s({.encoding = Encoding::packed}),
         .unit = "kbit/s",
         .at_most = 48},
        {"8 players, to each, plain", walking_kilobits_per_s({.encoding = Encoding::plain}), "kbit/s"}};
});

/// The server's side of each tick: the simulation, encoding and encryption, but no system call.
TickTimes crowded_storm(int clients, int loss_percent) {
    TestLevel level = storm_level(5);
    for (int x = 100; x < 1200; x += 17) level.level.spawns.push_back({{x, 630}});
    VirtualMatch match(level);
    for (int i = 0; i < clients; ++i) {
        match.connect(
            {}, "rtt=" + std::to_string(20 + 3 * i) + ",jitter=10,loss=" + std::to_string(loss_percent));
    }
    match.run(4);
    match.room.submit(storm_command(5));
    const auto pacing = [](int tick) {
        return Input{.move = static_cast<std::int8_t>(tick % 80 < 40 ? 1 : -1),
                     .aim = static_cast<Aim>(tick * 99)};
    };
    TickTimes times;
    for (int tick = 0; tick < 300; ++tick) {
        for (int i = 0; i < clients; ++i) match.clients[i].set_input(pacing(i + tick));
        match.network.advance(duration_of(1));
        times.time([&] { match.step_server(); });
        match.step_clients();
    }
    return times;
}

const Measure sharing_cost("sharing", [] {
    const TickTimes one = crowded_storm(1, 0);
    const TickTimes clean = crowded_storm(64, 0);
    const TickTimes lossy = crowded_storm(64, 5);
    constexpr double tick_ms = 1000 * tick_seconds;
    return std::vector<Result>{{"5,040 blocks, 1 simulated client, mean tick", one.mean_ms(), "ms"},
                               {"64 clients at 20 to 210 ms, mean tick", clean.mean_ms(), "ms"},
                               {.name = "the same, 99th percentile",
                                .value = clean.percentile_ms(0.99),
                                .unit = "ms",
                                .at_most = tick_ms},
                               {"with 5% loss, mean tick", lossy.mean_ms(), "ms"},
                               {.name = "with 5% loss, 99th percentile",
                                .value = lossy.percentile_ms(0.99),
                                .unit = "ms",
                                .at_most = tick_ms}};
});

}  // namespace
}  // namespace rubble
