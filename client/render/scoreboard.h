#pragma once

#include "client/render/hud.h"

namespace rubble {

/// The first few players and the protagonist, small, in a corner.
void draw_leaders(const Hud& hud, const Scene& scene);

/// As many players as fit, best first, in the middle of the screen.
void draw_scoreboard(const Hud& hud, const Scene& scene);

}  // namespace rubble
