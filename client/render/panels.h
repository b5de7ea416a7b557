#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/render/hud.h"

// The panels that show the client's own state and not the match's.
namespace rubble {

struct TimelineMark {
    Tick tick = 0;
    EventType type = EventType::joined;
};

struct Timeline {
    Tick last_tick = 0;
    double speed = 1;
    bool paused = false;
    std::span<const TimelineMark> marks;
    Tick first_tick = 0;
};

inline constexpr float timeline_height = 44;

void draw_timeline(const Hud& hud, const Timeline& timeline, double time_ticks);

/// How far along the timeline a point of the screen is, from 0 to 1, and whether it lies on it.
struct TimelineSpot {
    double share = 0;
    bool touches = false;
};
TimelineSpot timeline_spot(Vec2 point, Vec2 screen);

inline constexpr std::size_t graph_samples = 82;

struct TableRow {
    std::string label;
    std::string value;
    /// Oldest first, and at most `graph_samples`. If there are any, they are graphed below the label.
    std::vector<float> samples;
    /// The top of the graph is the greatest sample, or this if it is greater.
    float least_scale = 1;
};

/// Down the right side from `top`. Returns where it ends.
float draw_table(const Hud& hud, std::span<const TableRow> rows, float top);

/// Fills the screen while there is no match to show. `progress` runs from 0 to 1.
void draw_waiting_screen(const Hud& hud, std::string_view words, std::optional<double> progress);

}  // namespace rubble
