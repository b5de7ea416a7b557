#pragma once

#include "client/paint/atlas.h"
#include "client/paint/pen.h"
#include "client/paint/surface.h"
#include "client/present/camera.h"
#include "client/scene/scene.h"
#include "common/world/level.h"

// The passes that draw a frame, from the back to the front. The renderer calls them in turn.
namespace rubble {

/// The level's background colour; or else that of the top of its own picture of a sky, which then goes on
/// upwards with no seam.
std::optional<Color> plain_sky_of(const World& world, Atlas& atlas);
/// Covers `target`, whose top left corner is at `corner` in the world, with a plain colour, or else with a
/// sky with clouds and far hills.
void draw_sky(Surface& target, Pixel corner, std::optional<Color> plain, double seconds);

void draw_ladders(const Pen& world, const Scene& scene, const Camera& camera);

/// Water tints the bodies in it, but not the ground.
void draw_water(Surface& screen, const Scene& scene, const Camera& camera);

/// Ropes, players' too, with springs and sliders' rails: what lies behind the bodies that it joins.
void draw_links(const Pen& world, const Scene& scene);

/// The bolts and plates at the ends of joints, which lie in front.
void draw_fastenings(const Pen& world, const Scene& scene);

// A body is drawn with its figures, or else as its parts in the style of its class.

void draw_seesaws(const Pen& world, const Scene& scene, Atlas& atlas);
/// Those that are drawn over characters, or else the others.
void draw_props(const Pen& world, const Scene& scene, Atlas& atlas, bool in_front);

/// Outlines all that stops a character, each character's box, the joints, what only reports touches, and the
/// level's spawns, zones and anchors.
void draw_colliders(const Pen& world, const Scene& scene, const Camera& camera);

}  // namespace rubble
