#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/present/devices.h"
#include "common/world/cues.h"

// Turns trees of widgets into shapes. The rules' panels and the stock display are both such trees.
//
// A tree is measured once, from its leaves up, within a greatest width at which text wraps; then it is
// arranged from its root down. Panels are placed one after another, the most needed first. Each takes the
// free place that is nearest to where it wants to be; failing that it shrinks, and failing that it is left
// out. So no two overlap, whatever the screen and whatever the rules ask for.
namespace rubble {

/// The width of a line of text in letters of that size.
using MeasureText = std::function<float(std::string_view text, float size)>;

/// As RubbleShape in rubble_client.h, in the screen's units.
struct DisplayShape {
    enum class Kind : std::uint8_t { box, text, picture };

    Kind kind = Kind::box;
    Box box;
    Color color = white;
    Color rim;
    float rim_width = 0;
    float radius = 0;
    std::string text;
    float text_size = 0;
    /// One of the world's pictures, or of icons.h.
    Sprite sprite;
};

/// A panel, a touch control, or a button within a panel.
struct DisplayRegion {
    std::string name;
    /// All that it says.
    std::string text;
    Box box;
    bool is_inner = false;
    /// What pressing it does, as in Widget; empty if it is no control. See controls.h for the stock ones.
    std::string command;
    std::string args;
    std::string key;
    /// The name of the panel that it is in.
    std::string panel;
};

struct Display {
    /// Back to front.
    std::vector<DisplayShape> shapes;
    std::vector<DisplayRegion> regions;

    /// Null if it is not shown.
    const DisplayRegion* region(std::string_view name) const;
    const DisplayRegion* control_at(Vec2 point) const;
};

/// Where a panel wants to be.
struct Anchoring {
    /// The same share of the way across and down the screen and the panel coincide: {1, 0} is the top right.
    Vec2 anchor;
    /// From there, in the screen's units.
    Vec2 offset;
    /// How far it may be moved aside, in the display's units.
    float reach = 1e6F;
    /// The share of its size that it may shrink to.
    float least_size = 1;
    /// In the display's units. It is never wider than the screen.
    float max_width = 1e6F;
};

/// What the devices add to the look of buttons.
struct Highlights {
    std::optional<Vec2> mouse;
    std::vector<Vec2> presses;
    /// A region's name.
    std::string focus;
    /// What is printed on a key. Without it, buttons do not show their keys.
    std::function<std::string(std::string_view key)> label_of;
};

class DisplayLayout {
public:
    /// Adds to `display`, within `area`. `scale` is the screen's units to one of the display's.
    DisplayLayout(Display& display, const Level& level, const MeasureText& measure, Box area, float scale,
                  Highlights highlights = {})
        : display_(display),
          level_(level),
          measure_(measure),
          area_(area),
          scale_(scale),
          highlights_(std::move(highlights)) {}

    Display& display() { return display_; }
    Box area() const { return area_; }
    float scale() const { return scale_; }
    /// Between panels, in the screen's units.
    float gap() const { return 5 * scale_; }

    /// So far, which is what a layout costs.
    std::size_t lines_measured() const { return lines_measured_; }

    /// Returns where it went, or nothing if there is no room.
    std::optional<Box> place(const std::string& name, const Widget& root, const Anchoring& placement);
    /// The same for a control that the caller draws. `size` is in the display's units.
    std::optional<Box> reserve(DisplayRegion region, Vec2 size, const Anchoring& placement);
    /// No later panel goes there.
    void keep_clear(Box box) { taken_.push_back(box); }
    /// In the screen's units, before any shrinking.
    Vec2 size_of(const Widget& root, float max_width) const;

    /// One line, cut short with an ellipsis if it is wider than that.
    std::string fitted(std::string_view text, float size, float width) const;
    /// One line with a dark rim, centred on a point. `size` and `max_width` are in the screen's units.
    void write(Vec2 centre, std::string_view text, float size, Color color, float max_width);
    /// So that a text can be read with no ground behind it.
    void add_rim(DisplayShape& text) const;
    void fill(Box box, float radius, Color color, Color rim = {}, float rim_width = 0);

private:
    struct Style;
    struct Measured;

    std::string_view fitting_start(std::string_view text, float size, float width) const;
    std::vector<std::string> wrapped(std::string_view text, float size, float width, float height) const;
    Measured measure(const Widget& widget, Style style, float max_width) const;
    Vec2 measure_text(Measured& node, float width, float height) const;
    Vec2 measure_row(Measured& node, float width) const;
    Vec2 measure_stack(Measured& node, float width) const;
    Vec2 measure_button(Measured& node, float width, float height) const;
    Vec2 measure_content(Measured& node, float width) const;

    std::optional<Box> free_place(Vec2 size, const Anchoring& placement) const;

    void arrange(const Measured& node, Box box, float scale);
    void arrange_row(const Measured& node, Box inner, float scale);
    void arrange_stack(const Measured& node, Box inner, float scale);
    void arrange_button(const Measured& node, Box inner, float scale);
    void add_ground(const Measured& node, Box box, float scale);
    void add_lines(const Measured& node, Box box, float scale, float across);
    void add_picture(const Measured& node, Box box);

    Display& display_;
    const Level& level_;
    const MeasureText& measure_;
    Box area_;
    float scale_;
    Highlights highlights_;
    std::vector<Box> taken_;
    mutable std::size_t lines_measured_ = 0;
    /// The count at which the text of the panel that is being measured ends.
    mutable std::size_t last_line_ = 0;
    /// The place in the display's regions of the panel that is being arranged.
    std::size_t panel_ = 0;
};

}  // namespace rubble
