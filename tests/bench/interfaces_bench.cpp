// How the time of each part that a match passes through grows with what is in it: from the server to the
// screen, and through a save.

#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "client/library/rubble_client.h"
#include "server/recorder/recorder.h"
#include "tests/bench/measure.h"
#include "tests/bench/programs.h"
#include "tests/support/process.h"
#include "tests/support/virtual_match.h"
#include "tests/web/page.h"

namespace rubble {
namespace {

constexpr Tick served_ticks = 60;

/// The parts' names, and their times in ms.
using PartTimes = std::vector<std::pair<std::string, double>>;

/// Serves a scene to one spectator, records it, and at its end saves and resumes it.
PartTimes time_serving(const TimedScene& scene, const std::string& recording) {
    Scenario scenario = load_scenario(path_of(scene), {.settings = {"network.bandwidth=1000000"}});
    scenario.ticks.reset();
    scenario.commands.push_back({0, Signal{scene.name, fmt::format(R"({{"count":{}}})", scene.count)}});
    VirtualMatch match((Room(scenario)));
    Recorder recorder(recording, match.simulation(), {.wait_for_disk = true});
    match.connect({.spectate = true});
    TickTimes server;
    TickTimes client;
    for (Tick tick = 0; tick < served_ticks; ++tick) {
        match.network.advance(duration_of(1));
        server.time([&] {
            match.step_server();
            recorder.record(match.simulation(), {});
        });
        client.time([&] { match.step_clients(); });
    }
    if (!recorder.wait() || !match.clients[0].has_match())
        throw std::runtime_error(scene.name + " was not served");

    TickTimes saving;
    std::optional<Checkpoint> checkpoint;
    saving.time([&] { checkpoint = match.simulation().checkpoint(); });
    const Bytes saved = checkpoint->encode();
    saving.time([&] { const Simulation resumed(match.simulation().setup(), saved, Restore::exact); });
    return {{"a recording server", server.mean_ms()},
            {"its client", client.mean_ms()},
            {"a checkpoint", saving.at(0)},
            {"resuming it", saving.at(1)}};
}

template <typename Item>
std::vector<Item> listed(RubbleClient* client, int32_t (*get)(RubbleClient*, Item*, size_t, size_t)) {
    std::vector<Item> items(std::max(get(client, nullptr, 0, sizeof(Item)), 0));
    if (get(client, items.data(), items.size(), sizeof(Item)) < 0)
        throw std::runtime_error(rubble_last_error());
    return items;
}

/// The mean time to read all of a tick of a recording.
double library_frame_ms(const std::string& recording) {
    const std::unique_ptr<RubbleClient, decltype(&rubble_close)> owner(
        rubble_open_recording(recording.c_str()), rubble_close);
    RubbleClient* const client = owner.get();
    const RubbleViewport viewport{.width = 1280, .height = 720};
    if (client == nullptr || rubble_set_viewport(client, &viewport, sizeof viewport) < 0)
        throw std::runtime_error(rubble_last_error());
    rubble_set_speed(client, 0);
    TickTimes times;
    for (Tick tick = 1; tick <= served_ticks; ++tick) {
        times.time([&] {
            rubble_seek(client, tick);
            rubble_poll(client);
            for (const RubbleBody& body : listed(client, rubble_get_bodies))
                rubble_get_body_figures(client, body.id, nullptr, 0, sizeof(RubbleFigure));
            listed(client, rubble_get_characters);
            listed(client, rubble_get_joints);
            listed(client, rubble_get_projectiles);
            listed(client, rubble_get_attributes);
            listed(client, rubble_get_debris);
            listed(client, rubble_get_sprites);
            listed(client, rubble_get_events);
            RubblePresentation presentation{};
            rubble_present(client, &presentation, sizeof presentation);
            listed(client, rubble_get_shapes);
            listed(client, rubble_get_sounds);
        });
    }
    return times.mean_ms();
}

/// For a program whose last line is a time in ms.
double ms_told_by(const std::vector<std::string>& arguments) {
    const Finished finished = run_program(arguments);
    if (finished.status != 0) throw std::runtime_error(finished.log);
    const std::string& text = finished.output;
    return std::stod(text.substr(text.rfind('\n', text.size() - 2) + 1));
}

/// The page in Chromium, with no server, which plays the recordings that are dropped on it.
class RecordingPage {
public:
    RecordingPage() : server_(std::in_place, Words{}), page_(server_->web) {
        page_.comes_true("state() == 'lobby'");
        server_.reset();
        page_.command("/timeouts", {{"script", 120'000}});
    }

    /// A script is told no CPU time, so each tick is given the lesser of two times by the clock.
    double frame_ms(const std::string& recording) {
        page_.value_of("void (window.earlier = client())");
        page_.drop(recording);
        page_.comes_true("client() !== earlier && client()?.status().timeTicks > 0");
        return page_.value_of(fmt::format(R"((() => {{
            const least = Array({}).fill(Infinity);
            client().setSpeed(0);
            for (let pass = 0; pass < 2; pass++) least.forEach((ms, tick) => {{
                const start = performance.now();
                client().seek(tick + 1);
                rubbleSession.frame();
                least[tick] = Math.min(ms, performance.now() - start);
            }});
            return least.reduce((a, b) => a + b) / least.length;
        }})())",
                                          served_ticks));
    }

private:
    std::optional<PageServer> server_;
    Page page_;
};

/// It leaves out the package, the page and Godot unless they have been built.
PartTimes time_interfaces(const TimedScene& scene, std::optional<RecordingPage>& page) {
    const TemporaryFolder folder;
    const std::string recording = folder / "scene.rubble";
    PartTimes parts = time_serving(scene, recording);
    parts.emplace_back("the C library", library_frame_ms(recording));
    const std::string scripts = RUBBLE_SOURCE_DIR "/tests/bench/";
    const std::string ticks = std::to_string(served_ticks);
    if (const std::string package = RUBBLE_BIN_DIR "/../npm"; std::filesystem::exists(package + "/node.js")) {
        parts.emplace_back("the JavaScript package",
                           ms_told_by({"node", scripts + "package_times.mjs", package, recording, ticks}));
    }
    if (page) parts.emplace_back("the page", page->frame_ms(recording));
    if (const std::string demo = RUBBLE_SOURCE_DIR "/build-godot/demo"; std::filesystem::exists(demo))
        parts.emplace_back("Godot", ms_told_by({scripts + "godot-times.sh", recording, ticks}));
    return parts;
}

const Measure interfaces_measure("interfaces", [] {
    std::optional<RecordingPage> page;
    if (is_page_built() && Browser::is_available()) page.emplace();
    std::vector<Result> results;
    for (const TimedScene& scene : std::vector<TimedScene>{{"features.toml", "attributes", 2000},
                                                           {"features.toml", "labelled_crowd", 2000},
                                                           {"features.toml", "panels", 500},
                                                           {"features.toml", "effects", 500},
                                                           {"features.toml", "sounds", 500},
                                                           {"features.toml", "walkers", 1000},
                                                           {"features.toml", "roped", 2000},
                                                           {"features.toml", "shots_among_posts", 2000},
                                                           {"settling.toml", "dug_pieces", 1000},
                                                           {"settling.toml", "blasted_blocks", 550}}) {
        const PartTimes small = time_interfaces(tenth_of(scene), page);
        const PartTimes large = time_interfaces(scene, page);
        for (std::size_t i = 0; i < large.size(); ++i) {
            const std::string title = fmt::format("{}, {}: {}", scene.name, scene.count, large[i].first);
            results.insert(
                results.end(),
                {{title, large[i].second, "ms"},
                 {title + ", against a tenth", large[i].second / small[i].second, "x", {}, most_growth}});
        }
    }
    return results;
});

}  // namespace
}  // namespace rubble
