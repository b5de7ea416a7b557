#include "client/render/panels.h"

#include <algorithm>

#include <fmt/core.h>

#include "client/render/palette.h"

namespace rubble {
namespace {

constexpr float track_left = 190;
constexpr float track_right_margin = 90;

struct MarkStyle {
    Color color;
    float height = 0;
};

MarkStyle mark_style(EventType type) {
    switch (type) {
        case EventType::round_started:
        case EventType::round_ended: return {white, 15};
        case EventType::script_error: return {rgb(0xFF2BD6), 15};
        case EventType::death:
        case EventType::out_of_bounds: return {rgb(0xF0413A), 12};
        case EventType::joined:
        case EventType::left: return {rgb(0x5BDB57), 12};
        case EventType::explosion: return {rgb(0xFF9F2E), 7};
        case EventType::tile_broken:
        case EventType::carved: return {rgb(0xC9B08A), 4};
        default: return {};
    }
}

constexpr float graph_height = 28;

void draw_graph(const Hud& hud, const TableRow& row, Vec2 corner) {
    constexpr float bar_width = 3;
    constexpr float height = graph_height - 4;
    const float scale = std::max(std::ranges::max(row.samples), row.least_scale);
    hud.pen.box(corner, {bar_width * graph_samples, height}, 0, rgb(0x0B0D16, 150));
    float x = corner.x + bar_width * static_cast<float>(graph_samples - row.samples.size());
    for (const float sample : row.samples) {
        const float bar = height * sample / scale;
        if (bar > 0) hud.pen.box({x, corner.y + height - bar}, {bar_width, bar}, 0, rgb(0x4FA8E0));
        x += bar_width;
    }
    hud.text(corner + Vec2{3, 7}, fmt::format("{:.0f}", scale), {9});
}

}  // namespace

void draw_timeline(const Hud& hud, const Timeline& timeline, double time_ticks) {
    const float y = hud.size.y - timeline_height / 2;
    const float track_width = hud.size.x - track_left - track_right_margin;
    const Tick length = timeline.last_tick - timeline.first_tick;
    const auto x_at = [&](double tick) {
        return track_left +
               track_width * static_cast<float>((tick - timeline.first_tick) / std::max<Tick>(length, 1));
    };
    hud.pen.box({0, hud.size.y - timeline_height}, {hud.size.x, timeline_height}, 0, rgb(0x141826, 220));
    if (timeline.paused) {
        for (const float x : {16.0F, 25.0F}) hud.pen.box({x, y - 8}, {5, 16}, 1, white);
    } else {
        hud.pen.polygon({{17, y - 9}, {32, y}, {17, y + 9}}, white);
    }
    hud.text({44, y - 8}, clock_text(time_ticks - timeline.first_tick) + " / " + clock_text(length), {13});
    hud.text({44, y + 10}, fmt::format("tick {}", static_cast<Tick>(time_ticks)), {11, muted_color});
    hud.text({hud.size.x - 16, y - 8}, fmt::format("×{:g}", timeline.speed), {13, white, Align::right});
    hud.text({hud.size.x - 16, y + 10}, "F1: keys", {11, muted_color, Align::right});
    for (const TimelineMark& mark : timeline.marks) {
        const MarkStyle style = mark_style(mark.type);
        if (style.height > 0)
            hud.pen.box({x_at(mark.tick) - 1, y + 1 - style.height}, {2, style.height}, 0, style.color);
    }
    hud.pen.box({track_left, y + 4}, {track_width, 6}, 3, rgb(0x4A5578));
    hud.pen.box({track_left, y + 4}, {x_at(time_ticks) - track_left, 6}, 3, accent_color);
    hud.pen.disc({x_at(time_ticks), y + 7}, 7, white);
}

TimelineSpot timeline_spot(Vec2 point, Vec2 screen) {
    const float scale = Hud::scale_for(screen);
    const float share =
        (point.x / scale - track_left) / std::max(1.0F, screen.x / scale - track_left - track_right_margin);
    return {std::clamp(share, 0.0F, 1.0F),
            point.y > screen.y - timeline_height * scale && share > -0.02F && share < 1.02F};
}

float draw_table(const Hud& hud, std::span<const TableRow> rows, float top) {
    if (rows.empty()) return top;
    float height = 12;
    for (const TableRow& row : rows) height += row.samples.empty() ? 19 : 19 + graph_height;
    hud.panel({hud.size.x - 280, top}, {270, height});
    float y = top + 15;
    for (const TableRow& row : rows) {
        hud.text({hud.size.x - 268, y}, row.label, {12, muted_color});
        hud.text({hud.size.x - 22, y}, row.value, {12, white, Align::right});
        if (!row.samples.empty()) draw_graph(hud, row, {hud.size.x - 268, y + 10});
        y += row.samples.empty() ? 19 : 19 + graph_height;
    }
    return top + height + 8;
}

void draw_waiting_screen(const Hud& hud, std::string_view words, std::optional<double> progress) {
    const Vec2 middle = hud.size * 0.5F;
    fill(hud.pen.target(), hud.pen.target().rect(), rgb(0x1E2540));
    hud.text(middle - Vec2{0, 70}, "RUBBLE", {56, accent_color, Align::centre});
    hud.text(middle, words, {16, white, Align::centre, hud.size.x - 40});
    if (!progress) return;
    hud.pen.box(middle + Vec2{-200, 28}, {400, 14}, 7, rgb(0x4A5578));
    hud.pen.box(middle + Vec2{-200, 28}, {14 + 386 * static_cast<float>(*progress), 14}, 7, accent_color);
}

}  // namespace rubble
