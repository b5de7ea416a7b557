#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "client/bot/bot.h"
#include "common/recording/playback.h"
#include "server/content/scenario.h"
#include "server/recorder/recorder.h"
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

/// Eight bots on the built-in level. As in a room, an input becomes a command only when it changes.
void record_eight_bots(const std::string& path, std::vector<Result>& results) {
    MatchSetup setup = builtin_scenario().setup;
    setup.seed = 1;
    HeapWatch heap;
    Simulation simulation(setup);
    Recorder recorder(path, simulation, {.wait_for_disk = true});
    std::vector<Bot> bots;
    std::vector<Command> commands;
    for (int bot = 0; bot < 8; ++bot) {
        bots.emplace_back(bot);
        commands.emplace_back(Join{fmt::format("bot {}", bot)});
    }
    std::vector<Input> held(bots.size());
    double step_ms = 0;
    double record_ms = 0;
    while (simulation.tick() < recorded_match_ticks) {
        const double start_ms = TickTimes::thread_cpu_ms();
        simulation.step(commands);
        const View& view = simulation.view();
        const double stepped_ms = TickTimes::thread_cpu_ms();
        recorder.record(simulation, commands);
        record_ms += TickTimes::thread_cpu_ms() - stepped_ms;
        step_ms += stepped_ms - start_ms;
        heap.sample(view.tick);
        commands.clear();
        for (const CharacterView& character : view.characters) {
            const Input input =
                bots[character.slot].play(simulation.world(), setup.settings, view, character.slot);
            if (input != std::exchange(held[character.slot], input))
                commands.emplace_back(SetInput{character.name, input});
        }
    }
    if (!recorder.wait()) throw std::runtime_error(*recorder.take_warning());
    results.push_back({"8 bots: simulating a tick", step_ms * 1000 / recorded_match_ticks, "us"});
    results.push_back(
        {"8 bots: recording a tick, on the tick's thread", record_ms * 1000 / recorded_match_ticks, "us"});
    heap.report("recording", results);
}

void measure_verifying(const std::string& path, std::vector<Result>& results) {
    HeapWatch heap;
    const double start_ms = TickTimes::thread_cpu_ms();
    const RecordingFile file(path);
    const Verdict verdict = verify_recording(file, [&](Tick done, Tick /*total*/) { heap.sample(done); });
    const double seconds = (TickTimes::thread_cpu_ms() - start_ms) / 1000;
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

}  // namespace
}  // namespace rubble
