#include <algorithm>
#include <array>
#include <ctime>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "common/bot/bot.h"
#include "common/recording/playback.h"
#include "server/content/scenario.h"
#include "server/recorder/recorder.h"
#include "server/room/room.h"
#include "server/tools/verifier.h"
#include "tests/bench/measure.h"
#include "tests/support/process.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

constexpr Tick recorded_match_ticks = 600 * ticks_per_second;

/// The most that was added to the heap in each half of the match.
class HeapWatch {
public:
    void sample(Tick tick) {
        if (tick % ticks_per_second != 0) return;
        std::int64_t& most = tick <= recorded_match_ticks / 2 ? early_ : late_;
        most = std::max(most, heap_bytes() - start_);
    }

    void report(std::string_view activity, std::vector<Result>& results) const {
        results.push_back({fmt::format("heap while {}, minutes 1 to 5", activity), early_ / 1e6, "MB"});
        results.push_back({fmt::format("heap while {}, minutes 6 to 10", activity), late_ / 1e6, "MB"});
    }

private:
    std::int64_t start_ = heap_bytes();
    std::int64_t early_ = 0;
    std::int64_t late_ = 0;
};

/// Eight bots. As in a room, an input becomes a command only when it changes.
class EightBots {
public:
    EightBots() {
        for (int bot = 0; bot < 8; ++bot) bots_.emplace_back(bot);
    }

    /// For the simulation's next step.
    std::vector<Command> commands(const Simulation& simulation) {
        std::vector<Command> commands;
        for (std::size_t bot = 0; simulation.tick() == 0 && bot < bots_.size(); ++bot)
            commands.emplace_back(Join{fmt::format("bot {}", bot)});
        const View& view = simulation.view();
        for (const CharacterView& character : view.characters) {
            const Input input = bots_[character.slot].play(simulation.world(), simulation.setup().settings,
                                                           view, character.slot);
            if (input != std::exchange(held_[character.slot], input))
                commands.emplace_back(SetInput{character.name, input});
        }
        return commands;
    }

private:
    std::vector<Bot> bots_;
    std::array<Input, 8> held_{};
};

/// On the built-in level.
void record_eight_bots(const std::string& path, std::vector<Result>& results) {
    MatchSetup setup = builtin_scenario().setup;
    setup.seed = 1;
    HeapWatch heap;
    Simulation simulation(setup);
    Recorder recorder(path, simulation, {.wait_for_disk = true});
    EightBots bots;
    double step_ms = 0;
    double record_ms = 0;
    while (simulation.tick() < recorded_match_ticks) {
        const std::vector<Command> commands = bots.commands(simulation);
        const double start_ms = TickTimes::thread_cpu_ms();
        simulation.step(commands);
        const View& view = simulation.view();
        const double stepped_ms = TickTimes::thread_cpu_ms();
        recorder.record(simulation, commands);
        record_ms += TickTimes::thread_cpu_ms() - stepped_ms;
        step_ms += stepped_ms - start_ms;
        heap.sample(view.tick);
    }
    if (!recorder.wait()) throw std::runtime_error(*recorder.take_warning());
    results.push_back({"8 bots: simulating a tick", step_ms * 1000 / recorded_match_ticks, "us"});
    results.push_back(
        {"8 bots: recording a tick, on the tick's thread", record_ms * 1000 / recorded_match_ticks, "us"});
    heap.report("recording", results);
}

void measure_verifying(const std::string& path, std::vector<Result>& results) {
    HeapWatch heap;
    // The whole process's time, since other threads verify parts of it.
    const std::clock_t start = std::clock();
    const RecordingFile file(path);
    const Verdict verdict = verify_recording(file, [&](Tick done, Tick /*total*/) { heap.sample(done); });
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    if (verdict.answer != Answer::matched) throw std::runtime_error(verdict.text);
    results.push_back(
        {"verify, ten minutes of 8 bots", verdict.tick * tick_seconds / seconds, "times real time", 100});
    results.push_back({"ten minutes of 8 bots: input track", file.extent().input_bytes / 1e6, "MB", {}, 1});
    results.push_back({"ten minutes of 8 bots: whole file", file.sections().size() / 1e6, "MB", {}, 20});
    heap.report("verifying", results);
}

void measure_playing(const std::string& path, std::vector<Result>& results) {
    HeapWatch heap;
    Playback playback(path);
    while (playback.step()) heap.sample(playback.tick());
    heap.report("playing", results);
    TickTimes seeks;
    Random random(1);
    for (int seek = 0; seek < 100; ++seek)
        seeks.time([&] { playback.seek(random.integer(0, recorded_match_ticks)); });
    results.push_back({"worst of 100 seeks", seeks.percentile_ms(1), "ms"});
}

/// The size of a recording in MB, whose commands `plan` gives for each tick.
template <typename Plan>
double recorded_megabytes(const std::string& path, const MatchSetup& setup, Tick ticks, Plan plan) {
    Simulation simulation(setup);
    Recorder recorder(path, simulation, {.overwrite = true, .wait_for_disk = true});
    while (simulation.tick() < ticks) {
        const std::vector<Command> commands = plan(simulation.tick());
        simulation.step(commands);
        recorder.record(simulation, commands);
    }
    if (!recorder.wait()) throw std::runtime_error(*recorder.take_warning());
    return recorder.file_bytes() / 1e6;
}

const Measure recording_measure("recording", [] {
    const TemporaryFolder folder;
    const std::string path = folder / "match.rubble";
    std::vector<Result> results;
    record_eight_bots(path, results);
    measure_verifying(path, results);
    measure_playing(path, results);

    const auto storm = [](Tick tick) {
        return tick == 0 ? std::vector{storm_command(5)} : std::vector<Command>();
    };
    results.push_back({"file of a 5,040-block storm, 5 s",
                       recorded_megabytes(path, storm_level(5).setup(), 300, storm), "MB"});
    Random random(1);
    const auto carving = [&](Tick tick) {
        if (tick % 3 != 0) return std::vector<Command>();
        return std::vector<Command>{Carve{{random.integer(0, 8192), random.integer(0, 4096)}, 30}};
    };
    const MatchSetup vast = TestLevel(8192, 4096).terrain({0, 0, 8192, 4096}).setup();
    results.push_back({"file of 12,000 carves in ten minutes on 8192x4096",
                       recorded_megabytes(path, vast, recorded_match_ticks, carving), "MB"});
    return results;
});

RoomOptions saving_to(const std::filesystem::path& save) {
    RoomOptions options;
    options.save = save;
    return options;
}

/// The median time to open a room from a copy of its save as that is now, which is what a kill would leave.
double resume_ms(const Scenario& scenario, const std::filesystem::path& save, Tick tick) {
    const auto has_tick = [&] { return RecordingFile(save).extent().last_tick + max_segment_ticks >= tick; };
    if (!eventually(has_tick)) throw std::runtime_error("the save is not being written");
    TickTimes times;
    for (int run = 0; run < 3; ++run) {
        const TemporaryFolder folder;
        std::filesystem::copy_file(save, folder / "copy.rubble");
        std::optional<Room> room;
        times.time([&] { room.emplace(scenario, saving_to(folder / "copy.rubble")); });
        if (!room->was_resumed()) throw std::runtime_error("the room did not resume");
    }
    return times.percentile_ms(0.5);
}

/// Resuming simulates the ticks since the last checkpoint, so minutes 1 and 61 are compared: each is a minute
/// past one. The end of minute 65 is as far past one as can be.
void measure_resuming(std::vector<Result>& results) {
    constexpr Tick minute = 60 * ticks_per_second;
    const TemporaryFolder folder;
    Scenario scenario = builtin_scenario();
    scenario.setup.seed = 1;
    Room room(scenario, saving_to(folder / "world.rubble"));
    EightBots bots;
    const auto resume_after = [&](Tick ticks) {
        for (Outbox out; room.simulation().tick() < ticks;) {
            for (Command& command : bots.commands(room.simulation())) room.submit(std::move(command));
            room.step(Instant(duration_of(room.simulation().tick())), out);
        }
        if (room.simulation().view().characters.size() != 8) throw std::runtime_error("the bots have left");
        return resume_ms(scenario, folder / "world.rubble", ticks);
    };
    const double early_ms = resume_after(minute);
    const double late_ms = resume_after(61 * minute);
    results.push_back({"resuming 8 bots, killed after a minute", early_ms, "ms"});
    results.push_back({"resuming 8 bots, killed after 61 minutes", late_ms, "ms"});
    results.push_back({"resuming after an hour against after a minute", late_ms / early_ms, "x", {}, 1.5});
    results.push_back(
        {"resuming 8 bots, killed just before a checkpoint", resume_after(65 * minute - 1), "ms"});
}

/// Times a checkpoint at each 30th tick from the 30th to the 300th, on the tick's thread, beside the ticks
/// themselves. `plan` gives each tick's commands.
template <typename Plan>
void measure_checkpoints(std::string_view scene, const MatchSetup& setup, double aim_ms,
                         std::vector<Result>& results, Plan plan) {
    const TemporaryFolder folder;
    Simulation simulation(setup);
    Recorder recorder(folder / "match.rubble", simulation, {.wait_for_disk = true});
    TickTimes ticks;
    TickTimes checkpoints;
    while (simulation.tick() < 300) {
        const std::vector<Command> commands = plan(simulation);
        ticks.time([&] { simulation.step(commands); });
        recorder.record(simulation, commands);
        if (simulation.tick() % 30 == 0) checkpoints.time([&] { recorder.add_checkpoint(simulation); });
    }
    if (!recorder.wait()) throw std::runtime_error(*recorder.take_warning());
    results.push_back({fmt::format("{}: mean tick", scene), ticks.mean_ms(), "ms"});
    results.push_back({fmt::format("{}: a checkpoint's share of its tick", scene),
                       checkpoints.mean_ms(),
                       "ms",
                       {},
                       aim_ms});
    results.push_back({fmt::format("{}: the worst of ten", scene), checkpoints.percentile_ms(1), "ms"});
}

/// Ground from y = 400 down with 400 crates falling on it, and rules that keep 1,000 small tables.
MatchSetup busy_vast_world() {
    TestLevel level = TestLevel(8192, 4096).terrain({0, 400, 8192, 3696});
    for (int crate = 0; crate < 400; ++crate) level.prop({40 + crate * 20, 300 - crate % 7 * 30, 16, 16});
    MatchSetup setup = level.setup();
    setup.rules = Script{"claims.lua", R"(
        function rubble.on_start()
            rubble.state.claims = {}
            for n = 1, 1000 do rubble.state.claims[n] = {x = n, owner = 'bot ' .. n % 8} end
        end)"};
    return setup;
}

const Measure checkpoints_measure("checkpoints", [] {
    std::vector<Result> results;
    measure_resuming(results);

    // Between two checkpoints, 300 carves change chunks all over the level.
    Random random(1);
    EightBots bots;
    measure_checkpoints(
        "busy 8192x4096 world", busy_vast_world(), 2, results, [&](const Simulation& simulation) {
            std::vector<Command> commands = bots.commands(simulation);
            for (int carve = 0; carve < 10; ++carve)
                commands.emplace_back(Carve{{random.integer(0, 8192), random.integer(400, 4096)}, 30});
            return commands;
        });
    measure_checkpoints(
        "5,040-block storm", storm_level(5).setup(), 1, results, [](const Simulation& simulation) {
            return simulation.tick() == 0 ? std::vector{storm_command(5)} : std::vector<Command>();
        });

    const TemporaryFolder folder;
    std::vector<Result> unused;
    record_eight_bots(folder / "match.rubble", unused);
    const Extent extent = RecordingFile(folder / "match.rubble").extent();
    const auto other_bytes = static_cast<double>(extent.sound_bytes - extent.checkpoint_bytes);
    results.push_back({"ten minutes of 8 bots: the file without its checkpoints", other_bytes / 1e6, "MB"});
    results.push_back({"ten minutes of 8 bots: what checkpoints add",
                       static_cast<double>(extent.checkpoint_bytes) / other_bytes,
                       "of that",
                       {},
                       0.1});
    return results;
});

}  // namespace
}  // namespace rubble
