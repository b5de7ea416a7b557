#include "client/io/replay_player.h"
#include "client/render/renderer.h"
#include "common/core/error.h"
#include "tests/bench/measure.h"
#include "tests/web/page.h"

namespace rubble {
namespace {

constexpr const char* web_storm = R"(
ticks = 300
world = {width = 1280, height = 736}
settings.debris = {max_blocks = 5040, lifetime = 60}
object = [
    {class = "solid", x = 0, y = 0, width = 1280, height = 32},
    {class = "solid", x = 0, y = 0, width = 32, height = 736},
    {class = "solid", x = 1248, y = 0, width = 32, height = 736},
    {class = "terrain", x = 32, y = 640, width = 1216, height = 96},
    {class = "breakable", x = 192, y = 256, width = 896, height = 160},
]
at = [{tick = 0, do = "shatter", column = 6, row = 8, columns = 28, rows = 5}]
)";

constexpr int web_storm_ticks = 300;

/// Each tick is drawn once, in a frame of the browser's own, and at full size however slow that is.
constexpr const char* page_timing = R"((async () => {
    const session = rubbleSession, frame = session.frame, start = performance.now();
    Object.assign(session.screen, {judge() {}, pixelBudget: Infinity});
    let tick = 0;
    await new Promise(done => session.frame = () => {
        client().seek(++tick);
        if (tick == 300) done();
        return frame.call(session);
    });
    return {ms: performance.now() - start, width: all('#screen')[0].width};
})())";

/// The CPU time of the page's thread so far: scripts, layout and painting.
double page_cpu_ms(Page& page) {
    const nlohmann::json answer = page.devtools("Performance.getMetrics", nlohmann::json::object());
    for (const nlohmann::json& metric : answer["metrics"]) {
        if (metric["name"] == "ThreadTime") return 1000 * metric["value"].get<double>();
    }
    throw InputError("Chromium does not tell its CPU time");
}

double native_frame_ms(const std::string& recording) {
    ReplayPlayer replay{std::filesystem::path(recording)};
    Renderer renderer(*replay.setup().level, replay.setup().settings);
    Director director;
    Surface screen(1280, 720);
    TickTimes times;
    for (int tick = 1; tick <= web_storm_ticks; ++tick) {
        times.time([&] {
            replay.seek(tick);
            const Scene scene{replay.setup().settings, replay.world(), replay.view(), replay.time()};
            renderer.observe(scene, replay.take_changes(), replay.take_events());
            renderer.draw(screen, scene, director.aim(scene, {screen.size()}));
        });
    }
    return times.mean_ms();
}

const Measure web_drawing("web", [] {
    if (!is_page_built() || !Browser::is_available()) {
        fmt::print(stderr, "web: skipped, since it needs ./run web and chromedriver\n");
        return std::vector<Result>{};
    }
    const TemporaryFolder folder;
    const std::string recording = folder / "storm.rubble";
    run_program(program("replay", {"run", folder.write("storm.toml", web_storm), "--record", recording}));
    const double native_ms = native_frame_ms(recording);

    std::optional<PageServer> server(Words{});
    Page page(server->web);
    page.comes_true("state() == 'lobby'");
    server.reset();
    page.drop(recording);
    page.comes_true("client()?.status().timeTicks > 0");
    page.press(",");
    page.command("/timeouts", {{"script", 120'000}});
    page.devtools("Performance.enable", nlohmann::json::object());
    const double before_ms = page_cpu_ms(page);
    const nlohmann::json timed = page.value_of(page_timing);
    const double page_ms = (page_cpu_ms(page) - before_ms) / web_storm_ticks;
    if (page.value_of("client().debris().length") != 5040 || timed["width"] != 1280)
        throw InputError("the page drew another picture: {}", timed.dump());
    return std::vector<Result>{
        {"5,040 blocks at 1280×720, natively, without the copy to a window", 1000 / native_ms, "frames/s"},
        {"the same in Chromium, with the copy to its canvas", 1000 / page_ms, "frames/s"},
        {"the page against the native client", native_ms / page_ms, "times", 0.5},
        {"what Chromium shows by the clock, at most 60", 1000 * web_storm_ticks / timed["ms"].get<double>(),
         "frames/s", 30},
    };
});

}  // namespace
}  // namespace rubble
