#pragma once

#include <ostream>

#include "client/render/renderer.h"
#include "server/content/scenario.h"
#include "server/sim/simulation.h"

namespace rubble {

inline void PrintTo(Color color, std::ostream* out) {
    *out << "rgba(" << +color.red << ", " << +color.green << ", " << +color.blue << ", " << +color.alpha
         << ")";
}

/// A match and its renderer.
struct Studio {
    explicit Studio(const MatchSetup& setup)
        : simulation(setup), world(simulation.world()), renderer(*setup.level, setup.settings) {}

    Scene scene() const {
        return {simulation.setup().settings, world, simulation.view(), static_cast<double>(simulation.tick()),
                Slot{0}};
    }

    Studio& step(std::vector<Command> commands = {}, int ticks = 1) {
        for (int tick = 0; tick < ticks; ++tick) {
            simulation.step(commands);
            commands.clear();
            std::vector<Rect> changes;
            for (const Edit& edit : simulation.edits()) changes.push_back(world.apply(edit));
            renderer.observe(scene(), changes, simulation.events());
        }
        return *this;
    }

    Image bare() { return image_of(renderer.draw_bare(scene())); }

    Image framed(const Camera& camera = {}, bool colliders = false, Pixel size = {550, 400}) {
        Surface screen(size.x, size.y);
        renderer.draw(screen, scene(), camera, colliders);
        return image_of(screen);
    }

    Simulation simulation;
    World world;
    Renderer renderer;
};

/// The pixels that differ by more than `tolerance` in some channel.
inline int count_differences(const Image& a, const Image& b, int tolerance = 0) {
    if (a.width != b.width || a.height != b.height) return a.width * a.height;
    int count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
        const Color p = a.pixels[i];
        const Color q = b.pixels[i];
        if (p == q) continue;
        // Colour is compared as it shows, so that of a nearly transparent pixel hardly counts.
        const auto apart = [&](int u, int v) {
            return std::abs(u * p.alpha - v * q.alpha) > tolerance * 255;
        };
        count += apart(p.red, q.red) || apart(p.green, q.green) || apart(p.blue, q.blue) || apart(255, 255)
                     ? 1
                     : 0;
    }
    return count;
}

}  // namespace rubble
