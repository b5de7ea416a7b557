#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/present/hud.h"

// What the stock display's panels hold. Each is made of the widgets that rules have. One with no children is
// not shown. Widths are in the display's units.
namespace rubble {

Widget text_widget(std::string_view text, float size, Color color = white);
/// With no background.
Widget row_widget(std::vector<Widget> children, float gap = 5);
Widget column_widget(std::vector<Widget> children, float gap = 5);
/// An empty box.
Widget patch_widget(Vec2 size, Color color);
/// Bars for up to `capacity` samples, the newest on the right. Its top is the greatest, or `least_scale` if
/// that is greater.
Widget graph_widget(std::span<const float> samples, std::size_t capacity, float least_scale);
/// On the stock background.
Widget framed(Widget widget, std::optional<float> padding = std::nullopt);

class StockPanels {
public:
    /// The layout only measures.
    StockPanels(const DisplayLayout& layout, const HudSources& sources)
        : layout_(layout), from_(sources), scene_(sources.scene), level_(sources.scene.world.level()) {}

    Widget toolbar() const;
    Widget transport(const Timeline& timeline, float width) const;
    /// It holds the draft, unless the front end has a field of its own.
    Widget chat_line(float width) const;
    /// The clock, the teams' scores and the wind.
    Widget round() const;
    Widget banner() const;
    /// At most that many players in each column. One's own row is always among them.
    Widget scoreboard(std::size_t rows, std::size_t columns) const;
    Widget leaders() const;
    /// Health, and the attributes that the level puts on display.
    Widget vitals(float width) const;
    /// As many as fit, about the one in hand.
    Widget weapons(float room, float widest_slot) const;
    Widget values(std::size_t lines) const;
    /// Chat and news: at most that many entries, the newest last.
    Widget feed(std::size_t entries) const;
    Widget messages(std::size_t entries, float text_size) const;
    Widget menu(const Menu& menu, int columns, float width) const;
    /// With no columns it leaves the keys out.
    Widget help(int key_columns, std::size_t max_text_bytes, float width) const;

private:
    bool is_touched() const { return from_.controls.device == Controls::Device::touch; }
    /// A finger needs more than a mouse.
    float button_side() const { return is_touched() ? 38 : 30; }
    float age_s(Tick tick) const { return static_cast<float>((scene_.time - tick) * tick_seconds); }
    Widget button(Intent action, std::string_view text, std::string argument = "") const;
    Widget icon_button(Intent action, std::string icon) const;
    Widget line(std::string_view text, float size, Color color, float max_width) const;
    Widget player_name(const std::string& name, float size) const;
    Widget score_row(const CharacterView& player, float name_width, bool has_deaths) const;
    Widget news(const Event& event) const;

    const DisplayLayout& layout_;
    const HudSources& from_;
    const Scene& scene_;
    const Level& level_;
};

}  // namespace rubble
