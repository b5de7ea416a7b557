// How the time of a tick grows with what is in it: each scene at one size, and at a tenth of that.

#include <fstream>
#include <regex>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "client/library/rubble_client.h"
#include "server/recorder/recorder.h"
#include "tests/bench/measure.h"
#include "tests/bench/programs.h"
#include "tests/support/process.h"
#include "tests/support/virtual_match.h"

namespace rubble {
namespace {

constexpr double slowest_tick_ms = 50;
constexpr double most_growth = 12;

TimedScene tenth_of(TimedScene scene) {
    scene.count /= 10;
    return scene;
}

void add_growth(std::vector<Result>& results, const TimedScene& scene, int runs,
                double at_most = most_growth) {
    const TickTimes small = time_scene(Version::today, tenth_of(scene), runs);
    const TickTimes large = time_scene(Version::today, scene, runs);
    const std::string name = fmt::format("{}, {}", scene.name, scene.count);
    results.insert(results.end(),
                   {{name + ": mean tick", large.mean_ms(), "ms"},
                    {name + ": worst tick", large.percentile_ms(1), "ms", {}, slowest_tick_ms},
                    {name + ": against a tenth", large.mean_ms() / small.mean_ms(), "x", {}, at_most}});
}

/// The scenes that a scenario's rules declare, by the lines that match. The groups are the name, and perhaps
/// a count.
std::vector<TimedScene> scenes_in(const std::string& stem, const std::string& pattern, int count = 0) {
    const std::regex declaration(pattern);
    std::vector<TimedScene> scenes;
    std::ifstream rules(path_of({stem + ".lua"}));
    std::smatch match;
    for (std::string line; std::getline(rules, line);) {
        if (std::regex_search(line, match, declaration))
            scenes.push_back({stem + ".toml", match[1], count != 0 ? count : std::stoi(match[2])});
    }
    return scenes;
}

const Measure entities_measure("entities", [] {
    std::vector<Result> results;
    for (const char* name : {"attributes", "touches", "kinematic", "jointed"})
        add_growth(results, {"bodies.toml", name, 2000}, 3);
    add_growth(results, {"bodies.toml", "pieces", 1000}, 3, 20);
    return results;
});

const Measure features_measure("features", [] {
    std::vector<Result> results;
    for (const TimedScene& scene : scenes_in("features", R"(^scenes\.(\w+) = \{most = (\d+))"))
        add_growth(results, scene, 2);
    return results;
});

const Measure settling_features_measure("features-settling", [] {
    std::vector<Result> results;
    add_growth(results, {"settling.toml", "digging", 2000}, 2);
    add_growth(results, {"settling.toml", "building", 2000}, 2);
    add_growth(results, {"settling.toml", "dug_pieces", 1000}, 2);
    add_growth(results, {"settling.toml", "blasted_blocks", 550}, 2);
    return results;
});

const Measure calls_measure("calls", [] {
    std::vector<Result> results;
    for (const TimedScene& scene : scenes_in("calls", R"(^calls\.(\w+) =)", 2000))
        results.push_back({scene.name + ": worst tick",
                           time_scene(Version::today, scene, 2).percentile_ms(1),
                           "ms",
                           {},
                           slowest_tick_ms});
    return results;
});

constexpr Tick served_ticks = 90;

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
        });
    }
    return times.mean_ms();
}

/// The mean tick or frame of each part that a scene passes through, in order.
std::vector<std::pair<std::string, double>> time_interfaces(const TimedScene& scene) {
    const TemporaryFolder folder;
    const std::string recording = folder / "scene.rubble";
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
    std::vector<std::pair<std::string, double>> parts{{"a recording server", server.mean_ms()},
                                                      {"its client", client.mean_ms()},
                                                      {"the C library", library_frame_ms(recording)}};
    const std::string package = RUBBLE_BIN_DIR "/../npm";
    if (std::filesystem::exists(package + "/node.js")) {
        const Finished node = run_program({"node", RUBBLE_SOURCE_DIR "/tests/bench/package_times.mjs",
                                           package, recording, std::to_string(served_ticks)});
        if (node.status != 0) throw std::runtime_error(node.log);
        parts.emplace_back("the JavaScript package", std::stod(node.output));
    }
    return parts;
}

const Measure interfaces_measure("interfaces", [] {
    std::vector<Result> results;
    for (const auto& [name, count] : {std::pair{"attributes", 2000},
                                      {"labelled", 2000},
                                      {"panels", 500},
                                      {"effects", 500},
                                      {"walkers", 1000},
                                      {"roped", 2000},
                                      {"shots_among_posts", 2000},
                                      {"dug_pieces", 1000},
                                      {"blasted_blocks", 550}}) {
        const TimedScene scene{"features.toml", name, count};
        const auto small = time_interfaces(tenth_of(scene));
        const auto large = time_interfaces(scene);
        for (std::size_t i = 0; i < large.size(); ++i) {
            const std::string title = fmt::format("{}, {}: {}", name, count, large[i].first);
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
