#include "client/render/renderer.h"
#include "server/content/scenario.h"
#include "server/sim/simulation.h"
#include "tests/bench/measure.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

constexpr int storm_rows_drawn = 5;
constexpr int frames_drawn = 300;

/// Whole frames, with the sky, while 5,040 blocks fly and settle.
TickTimes storm_frame_times(float zoom) {
    TestLevel arena = storm_level(storm_rows_drawn);
    Simulation simulation(arena.setup());
    simulation.step(std::vector{storm_command(storm_rows_drawn), Command{Join{"a", Pixel{640, 600}}}});
    Renderer renderer(simulation.world().level(), arena.settings);
    Surface screen(1280, 720);
    const Camera camera = camera_on({640, 500}, zoom, arena.level.bounds, screen.size());
    TickTimes times;
    for (int frame = 0; frame < frames_drawn; ++frame) {
        const Scene scene{arena.settings, simulation.world(), simulation.view(),
                          static_cast<double>(simulation.tick()), Slot{0}};
        times.time([&] { renderer.draw(screen, scene, camera); });
        simulation.step();
    }
    return times;
}

/// The camera pans over the built-in level's parallax layers while a crater appears every few frames.
TickTimes art_frame_times() {
    const MatchSetup setup = builtin_scenario().setup;
    const Simulation simulation(setup);
    World world = simulation.world();
    Renderer renderer(*setup.level, setup.settings);
    Surface screen(1280, 720);
    TickTimes times;
    for (int frame = 0; frame < frames_drawn; ++frame) {
        const Pixel focus{400 + frame * 3 / 2, 570};
        const Scene scene{setup.settings, world, simulation.view()};
        std::vector<Rect> changes;
        if (frame % 10 == 0) changes.push_back(world.apply({EditKind::carve, focus, 30}));
        times.time([&] {
            renderer.observe(scene, changes, {});
            renderer.draw(screen, scene, camera_on(to_vec(focus), 1.5F, setup.level->bounds, screen.size()));
        });
    }
    return times;
}

const Measure drawing("drawing", [] {
    const TickTimes whole = storm_frame_times(1);
    const TickTimes close = storm_frame_times(1.5F);
    return std::vector<Result>{
        {"5,040 blocks at 1280×720, the whole arena", 1000 / whole.mean_ms(), "frames/s", 60},
        {"the same, 99th-percentile frame", whole.percentile_ms(0.99), "ms"},
        {"5,040 blocks at 1280×720, at a player's zoom", 1000 / close.mean_ms(), "frames/s", 60},
        {"the built-in level's art, panning and carving", 1000 / art_frame_times().mean_ms(), "frames/s", 60},
    };
});

}  // namespace
}  // namespace rubble
