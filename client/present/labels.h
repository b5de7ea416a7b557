#pragma once

#include <deque>
#include <string_view>

#include "client/present/camera.h"
#include "client/present/layout.h"

namespace rubble {

/// Adds what stands at places in the world, behind the panels: names, health, labels, the protagonist's aim,
/// the level's effects and floating text. `viewer` is the player whose own are shown too.
void add_labels(DisplayLayout& layout, const Scene& scene, const Camera& camera, Vec2 screen,
                std::string_view viewer, const std::deque<Event>& events);

}  // namespace rubble
