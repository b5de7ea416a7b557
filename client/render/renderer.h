#pragma once

#include "client/paint/debris_look.h"
#include "client/paint/scenery.h"
#include "client/present/camera.h"
#include "client/render/effects.h"
#include "client/render/pieces.h"
#include "client/scene/sprites.h"

namespace rubble {

/// Draws the scenes of one level. The level and the settings must outlive it.
class Renderer {
public:
    Renderer(const Level& level, const Settings& settings);

    /// Tell it of every change to the world, and every event, before drawing the scene that they led to.
    void observe(const Scene& scene, std::span<const Rect> changes, std::span<const Event> events);

    /// The match alone: shapes.h draws the presenter's names and panels over it.
    void draw(Surface& screen, const Scene& scene, const Camera& camera, bool colliders = false);

    /// The whole level at one pixel to a pixel, on a transparent ground, with no effects .
    Surface draw_bare(const Scene& scene);

private:
    Painter painter(const Scene& scene, PaintStyle style = PaintStyle::weathered);
    void draw_backdrop(Surface& screen, const Scene& scene, const Camera& camera);
    void draw_foreground(Surface& screen, const Scene& scene, const Camera& camera);
    void draw_moving_things(const Pen& world, const Scene& scene);

    DebrisLook debris_;
    Sprites sprites_;
    PiecePictures pieces_;
    Atlas atlas_;
    Scenery scenery_;
    Effects effects_;

    /// The sky and the layers, at one pixel to a pixel.
    Surface backdrop_;
    Surface foreground_;
};

}  // namespace rubble
