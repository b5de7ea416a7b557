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
/// A scene is whole from this tick on, and only these last ticks are played.
constexpr Tick first_played = 41;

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

    // The least of three, since the first also pays for fresh pages of memory.
    TickTimes saving;
    TickTimes resuming;
    for (int run = 0; run < 3; ++run) {
        std::optional<Checkpoint> checkpoint;
        saving.time([&] { checkpoint = match.simulation().checkpoint(); });
        const Bytes saved = checkpoint->encode();
        resuming.time([&] { const Simulation resumed(match.simulation().setup(), saved, Restore::exact); });
    }
    return {{"a recording server", server.mean_ms()},
            {"its client", client.mean_ms()},
            {"a checkpoint", saving.percentile_ms(0)},
            {"resuming it", resuming.percentile_ms(0)}};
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
    rubble_seek(client, first_played - 1);
    TickTimes times;
    for (Tick tick = first_played; tick <= served_ticks; ++tick) {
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
        page_.devtools("Performance.enable", nlohmann::json::object());
    }

    double frame_ms(const std::string& recording) {
        page_.value_of("void (window.earlier = client())");
        page_.drop(recording);
        page_.comes_true("client() !== earlier && client()?.status().timeTicks > 0");
        // The page's own frames stop, or they would be counted too.
        page_.value_of(
            "void (client().setSpeed(0), window.draw = rubbleSession.frame.bind(rubbleSession), "
            "rubbleSession.frame = () => '')");
        play(first_played - 1, first_played - 1);
        const double before_ms = thread_ms();
        play(first_played, served_ticks);
        return (thread_ms() - before_ms) / (served_ticks + 1 - first_played);
    }

private:
    void play(Tick first, Tick last) {
        page_.value_of(fmt::format(
            "(() => {{ for (let tick = {}; tick <= {}; tick++) client().seek(tick), draw(); }})()", first,
            last));
    }

    double thread_ms() {
        const nlohmann::json metrics =
            page_.devtools("Performance.getMetrics", nlohmann::json::object())["metrics"];
        for (const nlohmann::json& metric : metrics) {
            if (metric["name"] == "ThreadTime") return 1000 * metric["value"].get<double>();
        }
        throw std::runtime_error("Chromium does not tell its CPU time");
    }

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
    const std::string first = std::to_string(first_played);
    const std::string last = std::to_string(served_ticks);
    if (const std::string package = RUBBLE_BIN_DIR "/../npm"; std::filesystem::exists(package + "/node.js")) {
        parts.emplace_back("the JavaScript package", ms_told_by({"node", scripts + "package_times.mjs",
                                                                 package, recording, first, last}));
    }
    if (page) parts.emplace_back("the page", page->frame_ms(recording));
    if (const std::string demo = RUBBLE_SOURCE_DIR "/build-godot/demo"; std::filesystem::exists(demo))
        parts.emplace_back("Godot", ms_told_by({scripts + "godot-times.sh", recording, first, last}));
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
