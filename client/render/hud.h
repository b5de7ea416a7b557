#pragma once

#include <deque>
#include <span>
#include <string>

#include "client/paint/atlas.h"
#include "client/render/font.h"
#include "client/render/scene.h"
#include "common/world/event.h"

namespace rubble {

/// The screen in the units that panels are laid out in, which grow with the window.
struct Hud {
    Hud(Surface& screen, Font& typeface);
    static float scale_for(Vec2 screen);

    void panel(Vec2 corner, Vec2 extent) const;
    void text(Vec2 at, std::string_view words, const TextStyle& style) const {
        font.draw(pen, at, words, style);
    }

    Pen pen;
    Vec2 size;
    Font& font;
};

/// Minutes and seconds, such as 2:05.
std::string clock_text(double ticks);

/// The round's clock, team scores, wind and published values.
void draw_match_status(const Hud& hud, const Scene& scene);

/// The protagonist's health, displayed attributes and weapons, with their lower edge at `bottom`.
void draw_loadout(const Hud& hud, const Scene& scene, Atlas& atlas, float bottom);

/// Who joined, left and died, and what the rules say.
void draw_news(const Hud& hud, const Scene& scene, const std::deque<Event>& events);

/// One line of large text, high on the screen.
void draw_banner(const Hud& hud, std::string_view words);

}  // namespace rubble
