#include "client/present/layout.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/paint/palette.h"
#include "client/present/icons.h"
#include "client/scene/figures.h"
#include "common/core/text.h"

namespace rubble {
namespace {

constexpr float line_spacing = 1.3F;
constexpr float usual_gap = 5;
constexpr float panel_radius = 8;
constexpr float hint_size = 11;
/// Rounding must not make text wrap at the very width that it was measured at.
constexpr float layout_slack = 0.01F;
/// A row leaves its text at least this, and overflows if it must.
constexpr float least_text_width = 40;
/// Far more than a screen shows. It bounds the work that one panel can ask for.
constexpr std::size_t max_panel_lines = 1'000;
constexpr float shrink_step = 0.86F;
/// Moving sideways counts for more, so that panels at one anchor stack.
constexpr float sideways_cost = 2.5F;
constexpr Color text_rim_color = rgb(0x141826, 210);

bool is_container(const Widget& widget) {
    return widget.type == WidgetType::row || widget.type == WidgetType::column ||
           widget.type == WidgetType::grid;
}

Color usual_background(WidgetType type, bool is_root) {
    if (type == WidgetType::button) return button_color;
    if (type == WidgetType::bar) return well_color;
    return is_root ? panel_color : Color{};
}

float share_of(WidgetAlign align) {
    return static_cast<float>(align) / 2;
}

/// Whether cutting there would tear a letter from its accent, or an emoji apart.
bool is_within_a_letter(std::string_view text, std::size_t at) {
    constexpr std::string_view joiner = "\u200D";
    const std::string_view rest = text.substr(at);
    if ((static_cast<std::uint8_t>(rest[0]) & 0xC0) == 0x80 || text.substr(0, at).ends_with(joiner))
        return true;
    // UTF-8 sorts as its code points do.
    const auto begins_within = [&](std::string_view first, std::string_view last) {
        return rest >= first && rest.substr(0, last.size()) <= last;
    };
    return rest.starts_with(joiner) || rest.starts_with("\uFE0F") || begins_within("\u0300", "\u036F") ||
           begins_within("\u064B", "\u065F") || begins_within("\U0001F3FB", "\U0001F3FF");
}

Vec2 size_within(Vec2 natural, Vec2 room) {
    return natural * std::min(room.x / natural.x, room.y / natural.y);
}

Vec2 natural_size(const Sprite& sprite) {
    const Vec2 size = to_vec({std::max(sprite.source.width, 1), std::max(sprite.source.height, 1)});
    return sprite.picture >= first_icon ? size * 0.5F : size;
}

}  // namespace

/// What a widget has from those above it.
struct DisplayLayout::Style {
    float text_size = 14;
    Color color = white;
    WidgetAlign align = WidgetAlign::start;
    float opacity = 1;
    bool is_root = true;
    /// Something opaque enough lies behind, so letters need no rim.
    bool has_ground = false;
};

/// Lengths are in the display's units.
struct DisplayLayout::Measured {
    const Widget* widget = nullptr;
    Style style;
    Color background;
    Vec2 padding;
    float gap = 0;
    Vec2 size;
    std::vector<std::pair<std::string, float>> lines;
    Vec2 text_size;
    std::optional<Sprite> sprite;
    Vec2 picture_size;
    /// The label of a button's key, and the room that it takes before the text.
    std::string hint;
    float hint_width = 0;
    std::vector<Measured> children;
    /// Of all the children together.
    Vec2 children_size;
};

const DisplayRegion* Display::region(std::string_view name) const {
    const auto found = std::ranges::find(regions, name, &DisplayRegion::name);
    return found == regions.end() ? nullptr : &*found;
}

const DisplayRegion* Display::control_at(Vec2 point) const {
    // A button comes after whatever holds it.
    for (std::size_t left = regions.size(); left-- > 0;) {
        if (!regions[left].command.empty() && regions[left].box.contains(point)) return &regions[left];
    }
    return nullptr;
}

// Text.

/// Never nothing. It guesses by proportion and then backs off, since a front end measures whole texts only.
std::string_view DisplayLayout::fitting_start(std::string_view text, float size, float width) const {
    std::size_t first_end = 1;
    while (first_end < text.size() && is_within_a_letter(text, first_end)) ++first_end;
    std::string_view start = text;
    while (start.size() > first_end) {
        const float needed = measure_(start, size);
        if (needed <= width + layout_slack) break;
        auto end =
            static_cast<std::size_t>(static_cast<float>(start.size()) * std::max(width, 0.0F) / needed);
        end = std::clamp(end, first_end, start.size() - 1);
        while (end > first_end && is_within_a_letter(text, end)) --end;
        start = text.substr(0, end);
    }
    return start;
}

std::string DisplayLayout::fitted(std::string_view text, float size, float width) const {
    if (measure_(text, size) <= width + layout_slack) return std::string(text);
    return std::string(trimmed(fitting_start(text, size, width - size))) + "…";
}

std::vector<std::string> DisplayLayout::wrapped(std::string_view text, float size, float width,
                                                float height) const {
    const float most_lines = std::max(1.0F, std::floor(height / (size * line_spacing) + layout_slack));
    std::vector<std::string> lines;
    while (!text.empty() && lines_measured_ < last_line_) {
        ++lines_measured_;
        const std::string_view paragraph = text.substr(0, text.find('\n'));
        if (static_cast<float>(lines.size() + 1) >= most_lines) {
            lines.push_back(fitted(paragraph, size, width));
            break;
        }
        std::string_view line = fitting_start(paragraph, size, width);
        if (line.size() < paragraph.size()) {
            const std::size_t space = paragraph.rfind(' ', line.size());
            if (space != std::string_view::npos && space > 0) line = paragraph.substr(0, space);
        }
        lines.emplace_back(line);
        text.remove_prefix(line.size());
        if (text.starts_with(' ') || text.starts_with('\n')) text.remove_prefix(1);
    }
    return lines;
}

// Measuring.

Vec2 DisplayLayout::measure_text(Measured& node, float width, float height) const {
    const float size = node.style.text_size;
    for (std::string& line : wrapped(node.widget->text, size, width, height)) {
        const float line_width = std::min(measure_(line, size), std::max(width, size));
        node.text_size = {std::max(node.text_size.x, line_width), node.text_size.y + size * line_spacing};
        node.lines.emplace_back(std::move(line), line_width);
    }
    return node.text_size;
}

/// What cannot wrap is measured first. Texts share the rest, and the shorter pass on what they do not need.
Vec2 DisplayLayout::measure_row(Measured& node, float width) const {
    const std::vector<Widget>& children = node.widget->children;
    std::vector<std::pair<std::size_t, std::size_t>> order;
    order.reserve(children.size());
    for (const Widget& child : children) {
        const bool wraps = !child.width && (child.type == WidgetType::text || is_container(child));
        order.emplace_back(!wraps ? 0 : is_container(child) ? SIZE_MAX : child.text.size() + 1, order.size());
    }
    std::ranges::sort(order);
    node.children.resize(children.size());
    Vec2 used{node.gap * static_cast<float>(std::max<std::size_t>(children.size(), 1) - 1), 0};
    std::size_t left = children.size();
    for (const auto& [rank, index] : order) {
        const float share = rank == 0 ? width : (width - used.x) / static_cast<float>(left);
        node.children[index] = measure(children[index], node.style, std::max(share, least_text_width));
        used = {used.x + node.children[index].size.x, std::max(used.y, node.children[index].size.y)};
        --left;
    }
    return node.children_size = used;
}

/// A grid, a column, or a button's children.
Vec2 DisplayLayout::measure_stack(Measured& node, float width) const {
    const Widget& widget = *node.widget;
    if (widget.children.empty()) return {};
    const bool is_grid = widget.type == WidgetType::grid;
    const auto columns = static_cast<float>(is_grid ? widget.columns : 1);
    const float rows = std::ceil(static_cast<float>(widget.children.size()) / columns);
    const float cell_width = std::max((width - node.gap * (columns - 1)) / columns, least_text_width);
    Vec2 largest;
    float sum = 0;
    for (const Widget& child : widget.children) {
        const Vec2 size = node.children.emplace_back(measure(child, node.style, cell_width)).size;
        largest = {std::max(largest.x, size.x), std::max(largest.y, size.y)};
        sum += size.y;
    }
    return node.children_size = {(largest.x + node.gap) * columns - node.gap,
                                 (is_grid ? largest.y * rows : sum) + node.gap * (rows - 1)};
}

Vec2 DisplayLayout::measure_button(Measured& node, float width, float height) const {
    const Widget& widget = *node.widget;
    if (node.sprite) {
        const Vec2 natural = natural_size(*node.sprite);
        const float tallest =
            widget.text.empty() ? std::min(natural.y, height) : node.style.text_size * line_spacing * 1.2F;
        node.picture_size = size_within(natural, {width, tallest});
    }
    if (!widget.key.empty() && highlights_.label_of) node.hint = highlights_.label_of(widget.key);
    if (!node.hint.empty() && !widget.text.empty())
        node.hint_width = measure_(node.hint, hint_size) + node.gap + 2;
    const float lead =
        node.hint_width + node.picture_size.x + (node.sprite && !widget.text.empty() ? node.gap : 0);
    const Vec2 text = measure_text(node, width - lead, height);
    const Vec2 below = measure_stack(node, width);
    const float head = std::max(text.y, node.picture_size.y);
    return {std::max(lead + text.x, below.x), head + below.y + (head > 0 && below.y > 0 ? node.gap : 0)};
}

Vec2 DisplayLayout::measure_content(Measured& node, float width) const {
    const Widget& widget = *node.widget;
    const float height = widget.height.value_or(1e6F) - 2 * node.padding.y;
    const float line_height = node.style.text_size * line_spacing;
    switch (widget.type) {
        case WidgetType::text: return measure_text(node, width, height);
        case WidgetType::bar:
            measure_text(node, width, 0);
            return {widget.width ? 0 : std::max(std::min(120.0F, width), node.text_size.x),
                    widget.height ? 0 : std::max(10.0F, node.text_size.y)};
        case WidgetType::image: {
            measure_text(node, width, 0);
            const Vec2 natural = node.sprite ? natural_size(*node.sprite) : Vec2{line_height, line_height};
            const bool is_sized = widget.width || widget.height;
            return size_within(natural, {is_sized ? width : std::min(width, natural.x), height});
        }
        case WidgetType::button: return measure_button(node, width, height);
        case WidgetType::row: return measure_row(node, width);
        default: return measure_stack(node, width);
    }
}

DisplayLayout::Measured DisplayLayout::measure(const Widget& widget, Style style, float max_width) const {
    const bool is_button = widget.type == WidgetType::button;
    const bool is_bar = widget.type == WidgetType::bar;
    Measured node{.widget = &widget, .gap = widget.gap.value_or(usual_gap)};
    node.background = widget.background.value_or(usual_background(widget.type, style.is_root));
    const bool is_padded = !is_bar && (node.background.alpha > 0 || widget.border);
    // A plain box of a given size, such as a pip or a rule, is not made larger.
    const bool is_plain = widget.type == WidgetType::text && widget.text.empty();
    node.padding = widget.padding           ? Vec2{*widget.padding, *widget.padding}
                   : is_padded && !is_plain ? Vec2{10, 6}
                                            : Vec2{};

    if (std::exchange(style.is_root, false)) last_line_ = lines_measured_ + max_panel_lines;
    style.text_size = widget.text_size.value_or(style.text_size);
    if (!is_bar && widget.type != WidgetType::image) style.color = widget.color.value_or(style.color);
    style.align = widget.align.value_or(is_button || is_bar ? WidgetAlign::centre : style.align);
    if (widget.type == WidgetType::row) style.align = WidgetAlign::start;
    style.has_ground =
        !is_bar && widget.type != WidgetType::image && (style.has_ground || node.background.alpha > 100);
    if (widget.is_disabled) style.opacity = 0.45F;
    node.style = style;
    if (!widget.image.empty()) node.sprite = sprite_of(widget, level_);
    if (!widget.image.empty() && !node.sprite) node.sprite = icon_named(widget.image, level_);

    const float width = widget.width.value_or(max_width);
    node.size = measure_content(node, std::max(width - 2 * node.padding.x, 1.0F)) + node.padding * 2;
    // A container's content is never cut, so it is larger than it asked to be if it must.
    const bool may_cut = widget.children.empty();
    if (widget.width) node.size.x = may_cut ? *widget.width : std::max(node.size.x, *widget.width);
    if (widget.height) node.size.y = may_cut ? *widget.height : std::max(node.size.y, *widget.height);
    if (may_cut && !is_bar) node.size.y = std::max(node.size.y, node.text_size.y);
    return node;
}

Vec2 DisplayLayout::size_of(const Widget& root, float max_width) const {
    return measure(root, {}, std::min(max_width, area_.size.x / scale_)).size * scale_;
}

// Placing.

/// The best place touches, on each axis, either where it wants to be or the edge of another panel.
std::optional<Box> DisplayLayout::free_place(Vec2 size, const Anchoring& placement) const {
    const Vec2 low = area_.corner;
    const Vec2 high = area_.far_corner() - size + Vec2{layout_slack, layout_slack};
    if (high.x < low.x || high.y < low.y) return std::nullopt;
    const Vec2 spare = area_.size - size;
    const Vec2 wanted{std::clamp(low.x + spare.x * placement.anchor.x + placement.offset.x, low.x, high.x),
                      std::clamp(low.y + spare.y * placement.anchor.y + placement.offset.y, low.y, high.y)};
    std::vector<float> columns{wanted.x};
    for (const Box& other : taken_)
        columns.insert(columns.end(), {other.corner.x - size.x, other.far_corner().x});

    std::optional<Box> best;
    float least_cost = placement.reach * scale_;
    std::vector<std::pair<float, float>> barred;
    for (const float x : columns) {
        const float sideways = std::abs(x - wanted.x) * sideways_cost;
        if (x < low.x || x > high.x || sideways > least_cost) continue;
        barred.assign(1, {wanted.y, wanted.y});
        for (const Box& other : taken_) {
            if (x + size.x > other.corner.x + layout_slack && x < other.far_corner().x - layout_slack)
                barred.emplace_back(other.corner.y - size.y, other.far_corner().y);
        }
        const auto consider = [&](float y) {
            const float cost = sideways + std::abs(y - wanted.y);
            const auto holds = [&](const auto& span) {
                return y > span.first + layout_slack && y < span.second - layout_slack;
            };
            if (y < low.y || y > high.y || cost > least_cost || std::ranges::any_of(barred, holds)) return;
            least_cost = cost;
            best = Box{{x, y}, size};
        };
        for (const auto& [above, below] : barred) {
            consider(above);
            consider(below);
        }
        if (best && least_cost == 0) break;
    }
    return best;
}

std::optional<Box> DisplayLayout::reserve(DisplayRegion region, Vec2 size, const Anchoring& placement) {
    std::optional<Box> box = free_place(size * scale_, placement);
    for (float share = shrink_step; !box && share >= placement.least_size; share *= shrink_step)
        box = free_place(size * (scale_ * share), placement);
    if (!box) return std::nullopt;
    taken_.push_back(box->grown(gap()));
    region.box = *box;
    display_.regions.push_back(std::move(region));
    return box;
}

std::optional<Box> DisplayLayout::place(const std::string& name, const Widget& root,
                                        const Anchoring& placement) {
    const Measured node = measure(root, {}, std::min(placement.max_width, area_.size.x / scale_));
    if (node.size.x <= 0 || node.size.y <= 0) return std::nullopt;
    panel_ = display_.regions.size();
    const std::optional<Box> box = reserve({.name = name}, node.size, placement);
    if (box) arrange(node, *box, box->size.x / node.size.x);
    return box;
}

// Arranging. Boxes are in the screen's units from here on.

void DisplayLayout::fill(Box box, float radius, Color color, Color rim, float rim_width) {
    if ((color.alpha == 0 && rim.alpha == 0) || box.size.x <= 0 || box.size.y <= 0) return;
    display_.shapes.push_back({DisplayShape::Kind::box, box, color, rim, rim.alpha > 0 ? rim_width : 0,
                               std::min({radius, box.size.x / 2, box.size.y / 2})});
}

void DisplayLayout::write(Vec2 centre, std::string_view text, float size, Color color, float max_width) {
    if (text.empty() || color.alpha == 0) return;
    std::string line = fitted(text, size, max_width);
    const Vec2 extent{std::min(measure_(line, size), max_width), size * line_spacing};
    display_.shapes.push_back({.kind = DisplayShape::Kind::text,
                               .box = {centre - extent * 0.5F, extent},
                               .color = color,
                               .text = std::move(line),
                               .text_size = size});
    add_rim(display_.shapes.back());
}

void DisplayLayout::add_rim(DisplayShape& text) const {
    text.rim = faded(text_rim_color, static_cast<float>(text.color.alpha) / 255);
    text.rim_width = 1.3F * scale_;
}

void DisplayLayout::add_lines(const Measured& node, Box box, float scale, float across) {
    const Color color = faded(node.style.color, node.style.opacity);
    const float size = node.style.text_size * scale;
    float y = box.centre().y - node.text_size.y * scale / 2;
    for (const auto& [text, width] : node.lines) {
        const Vec2 extent{std::min(width * scale, box.size.x), size * line_spacing};
        const Vec2 corner{box.corner.x + (box.size.x - extent.x) * across, y};
        y += extent.y;
        if (text.empty()) continue;
        display_.shapes.push_back({.kind = DisplayShape::Kind::text,
                                   .box = {corner, extent},
                                   .color = color,
                                   .text = text,
                                   .text_size = size});
        if (!node.style.has_ground) add_rim(display_.shapes.back());
        std::string& said = display_.regions[panel_].text;
        said += (said.empty() ? "" : " ") + text;
    }
}

void DisplayLayout::add_picture(const Measured& node, Box box) {
    if (!node.sprite || box.size.x <= 0 || box.size.y <= 0) return;
    const Vec2 size = size_within(natural_size(*node.sprite), box.size);
    const Color tint = node.widget->type == WidgetType::image ? node.widget->color.value_or(white) : white;
    display_.shapes.push_back({.kind = DisplayShape::Kind::picture,
                               .box = {box.centre() - size * 0.5F, size},
                               .color = faded(tint, node.style.opacity),
                               .sprite = *node.sprite});
}

void DisplayLayout::add_ground(const Measured& node, Box box, float scale) {
    const Widget& widget = *node.widget;
    Color ground = node.background;
    Color rim = widget.border.value_or(widget.is_selected ? accent_color : Color{});
    if (widget.type == WidgetType::button) {
        // A stock button is named for its action, and one of the rules' for its place.
        const std::string& panel = display_.regions[panel_].name;
        std::string name = panel + ":" + std::to_string(display_.regions.size() - panel_);
        if (widget.command.starts_with('@'))
            name = widget.command.substr(1) + (widget.args.empty() ? "" : ":" + widget.args);
        if (name == highlights_.focus) rim = white;
        if (widget.is_disabled) {
            display_.regions.push_back(
                {.name = std::move(name), .text = widget.text, .box = box, .is_inner = true, .panel = panel});
        } else {
            if (std::ranges::any_of(highlights_.presses, [&](Vec2 at) { return box.contains(at); })) {
                ground = mixed(ground, accent_color, 0.4F);
            } else if (highlights_.mouse && box.contains(*highlights_.mouse)) {
                ground = lighter(ground, 0.16F);
            }
            display_.regions.push_back(
                {std::move(name), widget.text, box, true, widget.command, widget.args, widget.key, panel});
        }
    }
    const float radius = (widget.type == WidgetType::button ? panel_radius - 2 : panel_radius) * scale;
    const bool is_speck = widget.type == WidgetType::text && std::min(box.size.x, box.size.y) < 4 * scale;
    fill(box, is_speck ? 0 : radius, faded(ground, node.style.opacity), faded(rim, node.style.opacity),
         1.5F * scale);
}

void DisplayLayout::arrange_row(const Measured& node, Box inner, float scale) {
    const auto growing = static_cast<float>(std::ranges::count(node.widget->children, true, &Widget::grows));
    const float spare = std::max(inner.size.x - node.children_size.x * scale, 0.0F);
    const float down = share_of(node.widget->align.value_or(WidgetAlign::centre));
    float x = inner.corner.x;
    for (const Measured& child : node.children) {
        const Vec2 size = child.size * scale + Vec2{child.widget->grows ? spare / growing : 0, 0};
        arrange(child, {{x, inner.corner.y + (inner.size.y - size.y) * down}, size}, scale);
        x += size.x + node.gap * scale;
    }
}

/// Unless it is told how to align them, it stretches the children that have no size of their own.
void DisplayLayout::arrange_stack(const Measured& node, Box inner, float scale) {
    const Widget& widget = *node.widget;
    const bool is_grid = widget.type == WidgetType::grid;
    const auto columns = static_cast<std::size_t>(is_grid ? widget.columns : 1);
    const std::size_t rows = std::max<std::size_t>((node.children.size() + columns - 1) / columns, 1);
    const float gap = node.gap * scale;
    const Vec2 cell{(inner.size.x + gap) / static_cast<float>(columns) - gap,
                    (inner.size.y + gap) / static_cast<float>(rows) - gap};
    const auto growing = static_cast<float>(std::ranges::count(widget.children, true, &Widget::grows));
    const float spare = std::max(inner.size.y - node.children_size.y * scale, 0.0F);
    const float across = share_of(node.style.align);
    float y = inner.corner.y;
    std::size_t column = 0;
    for (const Measured& child : node.children) {
        Vec2 size = child.size * scale;
        const bool stretches = !widget.align && widget.type != WidgetType::button;
        if (stretches && !child.widget->width) size.x = cell.x;
        if (is_grid && stretches && !child.widget->height) size.y = cell.y;
        if (!is_grid && child.widget->grows) size.y += spare / growing;
        const float height = is_grid ? cell.y : size.y;
        const float x = inner.corner.x + (cell.x + gap) * static_cast<float>(column);
        arrange(child, {{x + (cell.x - size.x) * across, y + (height - size.y) / 2}, size}, scale);
        column = (column + 1) % columns;
        if (column == 0) y += height + gap;
    }
}

void DisplayLayout::arrange_button(const Measured& node, Box inner, float scale) {
    const Vec2 picture = node.picture_size * scale;
    const float hint_width = node.hint_width * scale;
    const float lead = hint_width + picture.x + (node.sprite && !node.lines.empty() ? node.gap * scale : 0);
    const Vec2 head{lead + node.text_size.x * scale, std::max(node.text_size.y * scale, picture.y)};
    const float below = node.children_size.y * scale;
    const float between = head.y > 0 && below > 0 ? node.gap * scale : 0;
    const float across = share_of(node.style.align);
    const Vec2 corner =
        inner.corner + Vec2{(inner.size.x - head.x) * across, (inner.size.y - head.y - between - below) / 2};
    add_picture(node, {corner + Vec2{hint_width, 0}, {picture.x, head.y}});
    add_lines(node, {corner + Vec2{lead, 0}, head - Vec2{lead, 0}}, scale, across);
    arrange_stack(node, {{inner.corner.x, corner.y + head.y + between}, {inner.size.x, below}}, scale);
    if (node.hint.empty()) return;
    // A button with no text, such as an inventory's slot, has it in its corner.
    const Vec2 start =
        hint_width > 0 ? corner + Vec2{0, head.y / 2} : inner.corner + (Vec2{3, 8} - node.padding) * scale;
    const float width = measure_(node.hint, hint_size * scale);
    write(start + Vec2{width / 2, 0}, node.hint, hint_size * scale, faded(accent_color, node.style.opacity),
          width);
}

void DisplayLayout::arrange(const Measured& node, Box box, float scale) {
    const Widget& widget = *node.widget;
    add_ground(node, box, scale);
    const Vec2 padding{std::min(node.padding.x * scale, box.size.x / 2),
                       std::min(node.padding.y * scale, box.size.y / 2)};
    const Box inner{box.corner + padding, box.size - padding * 2};
    switch (widget.type) {
        case WidgetType::bar:
            fill({inner.corner, {inner.size.x * widget.fill, inner.size.y}}, panel_radius * scale,
                 faded(widget.color.value_or(accent_color), node.style.opacity));
            [[fallthrough]];
        case WidgetType::text: return add_lines(node, inner, scale, share_of(node.style.align));
        case WidgetType::image: {
            add_picture(node, inner);
            const float height = node.text_size.y * scale;
            return add_lines(node, {{box.corner.x, box.far_corner().y - height}, {box.size.x, height}}, scale,
                             1);
        }
        case WidgetType::button: return arrange_button(node, inner, scale);
        case WidgetType::row: return arrange_row(node, inner, scale);
        default: return arrange_stack(node, inner, scale);
    }
}

}  // namespace rubble
