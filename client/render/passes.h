#pragma once

#include "client/paint/atlas.h"
#include "client/paint/pen.h"
#include "client/paint/surface.h"
#include "client/render/camera.h"
#include "client/render/hud.h"
#include "client/render/scene.h"
#include "common/world/level.h"

// The passes that draw a frame, from the back to the front. The renderer calls them in turn.
namespace rubble {

/// Covers `target`, whose top left corner is at `corner` in the world, with the level's background colour.
/// A level without one gets a sky with clouds and far hills.
void draw_sky(Surface& target, Pixel corner, const Level& level, double seconds);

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
void draw_enemy_health(const Pen& world, const Scene& scene);

/// Outlines all that stops a character, each character's box, the joints, what only reports touches, and the
/// level's spawns, zones and anchors.
void draw_colliders(const Pen& world, const Scene& scene, const Camera& camera);

/// The first few players and the protagonist, small, in a corner.
void draw_leaders(const Hud& hud, const Scene& scene);

/// As many players as fit, best first, in the middle of the screen.
void draw_scoreboard(const Hud& hud, const Scene& scene);

}  // namespace rubble
