// Pango orders, shapes and finds fonts for a whole line, and Cairo paints it. That costs far more than
// copying pixels, so each line is kept as a picture. When the cache is full it becomes the older of two, from
// which lines still in use move back: a line that changes every frame cannot push out those that stay.
#include "client/render/font.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include <pango/pangocairo.h>

#include "common/core/text.h"

/// Fontconfig keeps offsets in place of pointers, which LeakSanitizer takes for lost memory.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) const char* __lsan_default_suppressions() {
    return "leak:libfontconfig";
}
extern "C" __attribute__((visibility("default"))) const char* __lsan_default_options() {
    return "print_suppressions=0";
}
// NOLINTEND(readability-identifier-naming)

namespace rubble {
namespace {

constexpr std::size_t max_cached_widths = 4096;
constexpr std::size_t max_cached_line_bytes = 8 << 20;
constexpr std::size_t line_overhead_bytes = 256;
constexpr float measured_size_px = 100;
constexpr float max_text_size_px = 512;
constexpr int max_line_width_px = 8192;
constexpr float capital_height = 0.73F;
constexpr int rim_directions = 12;

template <typename Object, auto release>
using Released = std::unique_ptr<Object, std::integral_constant<decltype(release), release>>;
using ShapedLine = Released<PangoLayout, g_object_unref>;

/// Without hinted metrics a line's width is in proportion to its size, so it is measured once for all sizes.
Released<PangoContext, g_object_unref> make_text_context() {
    Released<PangoContext, g_object_unref> context(
        pango_font_map_create_context(pango_cairo_font_map_get_default()));
    const Released<cairo_font_options_t, cairo_font_options_destroy> options(cairo_font_options_create());
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context.get(), options.get());
    pango_context_set_round_glyph_positions(context.get(), FALSE);
    return context;
}

ShapedLine shape_line(std::string_view text, float size_px) {
    thread_local const auto context = make_text_context();
    const Released<PangoFontDescription, pango_font_description_free> font(
        pango_font_description_from_string("DejaVu Sans, sans-serif Bold"));
    pango_font_description_set_absolute_size(font.get(), size_px * PANGO_SCALE);
    ShapedLine layout(pango_layout_new(context.get()));
    pango_layout_set_font_description(layout.get(), font.get());
    pango_layout_set_text(layout.get(), printable(text).c_str(), -1);
    return layout;
}

void set_source(cairo_t* cairo, Color color) {
    cairo_set_source_rgb(cairo, color.red / 255.0, color.green / 255.0, color.blue / 255.0);
}

/// Onto a clear picture, with the left end of the baseline at `start`.
void paint_line(Surface& picture, Pixel start, PangoLayoutLine* letters, float rim_px, Color color,
                Color rim) {
    const Released<cairo_surface_t, cairo_surface_destroy> surface(cairo_image_surface_create_for_data(
        reinterpret_cast<unsigned char*>(picture.pixels.data()), CAIRO_FORMAT_ARGB32, picture.width,
        picture.height, picture.width * static_cast<int>(sizeof(Ink))));
    const Released<cairo_t, cairo_destroy> owner(cairo_create(surface.get()));
    cairo_t* const cairo = owner.get();
    cairo_push_group(cairo);
    set_source(cairo, color);
    cairo_move_to(cairo, start.x, start.y);
    pango_cairo_show_layout_line(cairo, letters);
    const Released<cairo_pattern_t, cairo_pattern_destroy> body(cairo_pop_group(cairo));

    if (rim.alpha > 0) {
        // Emoji are pictures, which have no outline to stroke, so the rim is the line moved each way.
        cairo_push_group(cairo);
        set_source(cairo, rim);
        for (int i = 0; i < rim_directions; ++i) {
            const double radians = 2 * G_PI * i / rim_directions;
            cairo_identity_matrix(cairo);
            cairo_translate(cairo, std::round(rim_px * std::cos(radians)),
                            std::round(rim_px * std::sin(radians)));
            cairo_mask(cairo, body.get());
        }
        cairo_pop_group_to_source(cairo);
        cairo_paint_with_alpha(cairo, rim.alpha / 255.0);
    }
    cairo_set_source(cairo, body.get());
    cairo_paint(cairo);
    cairo_surface_flush(surface.get());
    // Cairo has blue in the lowest byte.
    for (Ink& ink : picture.pixels) ink = (ink & 0xFF00FF00) | (ink >> 16 & 0xFF) | (ink & 0xFF) << 16;
}

}  // namespace

float Font::width(std::string_view text, float size) const {
    auto found = widths_.find(text);
    if (found == widths_.end()) {
        if (widths_.size() >= max_cached_widths) widths_.clear();
        int units = 0;
        pango_layout_get_size(shape_line(text, measured_size_px).get(), &units, nullptr);
        found = widths_.emplace(text, static_cast<float>(units) / PANGO_SCALE / measured_size_px).first;
    }
    return found->second * size;
}

const Font::Line& Font::line(std::string_view text, float size_px, float rim_px, Color color, Color rim) {
    color.alpha = 255;
    const LineKey key{text, round_to_int(4 * size_px), round_to_int(4 * rim_px), ink_of(color), ink_of(rim)};
    if (const auto found = lines_.find(key); found != lines_.end()) return found->second;
    if (line_bytes_ > max_cached_line_bytes) {
        older_lines_ = std::exchange(lines_, {});
        line_bytes_ = 0;
    }

    Line& made = lines_[key];
    if (auto older = older_lines_.extract(key)) {
        made = std::move(older.mapped());
    } else {
        const ShapedLine layout = shape_line(text, size_px);
        PangoLayoutLine* const letters = pango_layout_get_line_readonly(layout.get(), 0);
        PangoRectangle inked;
        pango_layout_line_get_pixel_extents(letters, &inked, nullptr);
        // Marks can be stacked without end, so they are cut off before they reach other lines.
        const int em = round_to_int(size_px) + 1;
        const Rect box = intersection(Rect{inked.x, inked.y, inked.width, inked.height},
                                      Rect{-em, -3 * em / 2, max_line_width_px, 2 * em})
                             .grown(round_to_int(rim_px) + 1);
        made = {Surface(box.width, box.height), {box.x, box.y}};
        paint_line(made.picture, {-box.x, -box.y}, letters, rim_px, color, rim);
    }
    line_bytes_ += line_overhead_bytes + text.size() + made.picture.pixels.size() * sizeof(Ink);
    return made;
}

void Font::draw(const Pen& pen, Vec2 at, std::string_view text, const TextStyle& style) {
    const float share = width(text, 1);
    if (share <= 0) return;
    // Each size is a new font to Pango, so sizes go in steps.
    const float wanted_px = std::min(style.size, style.max_width / share) * pen.scale();
    const float size_px = std::clamp(std::round(4 * wanted_px) / 4, 1.0F, max_text_size_px);
    const float rim_px = std::round(std::clamp(style.rim_width * pen.scale(), 1.0F, 1 + size_px / 4));
    const float lead = style.align == Align::left ? 0 : style.align == Align::centre ? share / 2 : share;
    const Pixel start = rounded(pen.to_surface(at) + Vec2{-lead, capital_height / 2} * size_px);

    const Line& shown = line(text, size_px, rim_px, style.color, style.rim);
    const Rect box = shown.picture.rect().moved(start + shown.corner);
    const Rect area = intersection(box, pen.target().rect());
    for (int y = area.y; y < area.bottom(); ++y) {
        const Ink* const from = shown.picture.row(y - box.y);
        Ink* const to = pen.target().row(y);
        for (int x = area.x; x < area.right(); ++x) blend(to[x], scaled(from[x - box.x], style.color.alpha));
    }
}

}  // namespace rubble
