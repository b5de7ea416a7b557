#pragma once

#include "client/paint/debris_look.h"
#include "client/paint/scenery.h"
#include "client/render/camera.h"
#include "client/render/effects.h"
#include "client/render/panels.h"
#include "client/render/pieces.h"
#include "client/scene/sprites.h"

namespace rubble {

/// What is drawn over a match, besides its HUD.
struct Overlays {
    bool scoreboard = false;
    bool colliders = false;
    std::optional<Timeline> timeline;
    std::vector<TableRow> network;
    std::vector<TableRow> help;
    /// Shown in place of the round's banner.
    std::string notice;
};

/// Draws the scenes of one level. The level and the settings must outlive it.
class Renderer {
public:
    Renderer(const Level& level, const Settings& settings);

    /// Tell it of every change to the world, and every event, before drawing the scene that they led to.
    void observe(const Scene& scene, std::span<const Rect> changes, std::span<const Event> events);

    void draw(Surface& screen, const Scene& scene, const Camera& camera, const Overlays& overlays = {});
    /// All but the HUD. `text_scale` is for the labels over characters.
    void draw_match(Surface& screen, const Scene& scene, const Camera& camera, float text_scale,
                    bool colliders);

    /// The whole level at one pixel to a pixel, on a transparent ground, with no effects and no HUD.
    Surface draw_bare(const Scene& scene);

    /// Those of the last few seconds, oldest first.
    const std::deque<Event>& recent_events() const { return effects_.recent_events(); }

private:
    Painter painter(const Scene& scene, PaintStyle style = PaintStyle::weathered);
    void draw_backdrop(Surface& screen, const Scene& scene, const Camera& camera);
    void draw_foreground(Surface& screen, const Scene& scene, const Camera& camera);
    void draw_moving_things(const Pen& world, const Scene& scene);
    void draw_hud(const Hud& hud, const Scene& scene, const Overlays& overlays);

    DebrisLook debris_;
    Sprites sprites_;
    PiecePictures pieces_;
    Atlas atlas_;
    Scenery scenery_;
    Effects effects_;
    Font font_;
    /// The sky and the layers, at one pixel to a pixel.
    Surface backdrop_;
    Surface foreground_;
};

}  // namespace rubble
