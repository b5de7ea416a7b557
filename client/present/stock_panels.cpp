#include "client/present/stock_panels.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "client/paint/palette.h"
#include "client/present/icons.h"
#include "client/present/presenter.h"
#include "client/scene/characters.h"
#include "client/scene/figures.h"
#include "client/scene/recent_events.h"
#include "common/core/text.h"
#include "common/world/entity_lookup.h"

namespace rubble {
namespace {

constexpr float chat_shown_s = 12;
constexpr float news_shown_s = 4;
constexpr float message_shown_s = 5;
constexpr float round_banner_s = 2;
constexpr std::size_t max_leaders = 5;
constexpr Color sheet_color = rgb(0x141826, 236);
constexpr Color wind_color = rgb(0x8FD8FF);

std::string value_text(const PublishedValue& value) {
    if (const auto integer = integer_of(value)) return std::to_string(*integer);
    if (const double* number = std::get_if<double>(&value)) return fmt::format("{:.6g}", *number);
    if (const bool* truth = std::get_if<bool>(&value)) return *truth ? "yes" : "no";
    return std::get<std::string>(value);
}

/// Minutes and seconds, such as 2:05.
std::string clock_text(double ticks) {
    const auto seconds = static_cast<std::int64_t>(std::max(0.0, ticks) / ticks_per_second);
    return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

/// With its line ends, which text_widget() would escape.
Widget paragraphs(std::string_view text, float size, Color color) {
    Widget widget = text_widget("", size, color);
    widget.text = text;
    return widget;
}

Widget sized(Widget widget, float width, WidgetAlign align = WidgetAlign::start) {
    widget.width = width;
    widget.align = align;
    return widget;
}

Widget growing(Widget widget) {
    widget.grows = true;
    return widget;
}

Widget picture_widget(std::string name, Vec2 size, Color tint = white) {
    return {.type = WidgetType::image,
            .color = tint,
            .width = size.x,
            .height = size.y,
            .image = std::move(name)};
}

Widget grid_widget(std::vector<Widget> children, int columns, float gap) {
    Widget grid = row_widget(std::move(children), gap);
    grid.type = WidgetType::grid;
    grid.columns = columns;
    return grid;
}

Widget sheet(Widget widget) {
    widget.background = sheet_color;
    widget.padding = 10;
    return widget;
}

void fade(Widget& widget, float opacity) {
    for (std::optional<Color>* color : {&widget.color, &widget.background}) {
        if (*color) *color = faded(**color, opacity);
    }
    for (Widget& child : widget.children) fade(child, opacity);
}

/// The best `count`, with the protagonist in place of the last if need be.
std::vector<const CharacterView*> best_players(const Scene& scene, std::size_t count) {
    std::vector<const CharacterView*> players;
    players.reserve(scene.view.characters.size());
    for (const CharacterView& character : scene.view.characters) players.push_back(&character);
    std::ranges::sort(players, {}, [](const CharacterView* player) {
        return std::tuple(-std::int64_t{player->score}, player->deaths, player->slot);
    });
    const auto own = std::ranges::find(players, scene.protagonist());
    if (own != players.end() && static_cast<std::size_t>(own - players.begin()) >= count)
        players[count - 1] = *own;
    players.resize(std::min(players.size(), count));
    return players;
}

std::string capitalised(std::string text) {
    if (text.starts_with("team ")) text[0] = 'T';
    return text;
}

}  // namespace

Widget text_widget(std::string_view text, float size, Color color) {
    return {.text = printable(cut_to(text, max_widget_text_bytes)), .text_size = size, .color = color};
}

Widget row_widget(std::vector<Widget> children, float gap) {
    return {.type = WidgetType::row, .background = Color{}, .gap = gap, .children = std::move(children)};
}

Widget column_widget(std::vector<Widget> children, float gap) {
    return {.type = WidgetType::column, .background = Color{}, .gap = gap, .children = std::move(children)};
}

Widget patch_widget(Vec2 size, Color color) {
    return {.background = color, .width = size.x, .height = size.y};
}

Widget graph_widget(std::span<const float> samples, std::size_t capacity, float least_scale) {
    constexpr Vec2 bar{3, 24};
    float scale = least_scale;
    for (const float sample : samples) scale = std::max(scale, sample);
    Widget bars =
        row_widget({patch_widget({bar.x * static_cast<float>(capacity - samples.size()), bar.y}, {})}, 0);
    for (const float sample : samples)
        bars.children.push_back(patch_widget({bar.x, bar.y * sample / scale}, rgb(0x4FA8E0)));
    bars.align = WidgetAlign::end;
    bars.background = well_color;
    bars.padding = 0;
    Widget graph = row_widget({std::move(bars), sized(text_widget(fmt::format("{:.0f}", scale), 9), 28)}, 3);
    graph.align = WidgetAlign::start;
    return graph;
}

Widget framed(Widget widget, std::optional<float> padding) {
    widget.background = panel_color;
    widget.padding = padding;
    return widget;
}

Widget StockPanels::button(Intent action, std::string_view text, std::string argument) const {
    Widget widget = text_widget(text, 14);
    widget.type = WidgetType::button;
    widget.padding = is_touched() ? 9 : 6;
    widget.command = command_of(action);
    widget.args = std::move(argument);
    return widget;
}

Widget StockPanels::icon_button(Intent action, std::string icon) const {
    Widget widget = framed(button(action, ""), button_side() * 0.24F);
    widget.width = widget.height = button_side();
    widget.image = std::move(icon);
    return widget;
}

Widget StockPanels::line(std::string_view text, float size, Color color, float max_width) const {
    Widget widget = text_widget(text, size, color);
    widget.text = layout_.fitted(widget.text, size, max_width);
    widget.height = size * 1.3F;
    return widget;
}

/// A name is always a text of its own, so that one from right to left cannot swap places with its neighbours.
Widget StockPanels::player_name(const std::string& name, float size) const {
    const auto row = std::ranges::find(scene_.view.characters, name, &CharacterView::name);
    const bool is_known = row != scene_.view.characters.end();
    return line(name, size, is_known ? lighter(color_of(*row, level_), 0.5F) : muted_color, size * 9);
}

Widget StockPanels::toolbar() const {
    Widget bar = row_widget({icon_button(Intent::help, "@menu")}, 4);
    bar.children.push_back(from_.seat == Seat::player ? icon_button(Intent::chat, "@chat")
                                                      : icon_button(Intent::follow, "@follow"));
    if (level_.presentation.hud.scores) {
        bar.children.push_back(icon_button(Intent::scores, "@scores"));
        bar.children.back().is_selected = from_.controls.shows_scores();
    }
    return bar;
}

Widget StockPanels::transport(const Timeline& timeline, float width) const {
    const std::string length = clock_text(timeline.last_tick - timeline.first_tick);
    Widget times =
        column_widget({text_widget(clock_text(scene_.time - timeline.first_tick) + " / " + length, 12),
                       text_widget(fmt::format("tick {}", static_cast<Tick>(scene_.time)), 10, muted_color)},
                      0);
    times.width = 28 + 14.5F * static_cast<float>(length.size());
    Widget track = growing(button(Intent::scrub, ""));
    track.background = Color{};
    track.height = button_side();
    Widget speed = button(Intent::next_speed, fmt::format("×{:.3g}", timeline.speed));
    speed.width = timeline.speed < 0.5 ? 72 : 54;
    speed.height = button_side();
    speed.padding = 2;
    Widget pause = icon_button(Intent::pause, timeline.paused ? "@play" : "@pause");
    pause.background.reset();
    Widget bar = framed(row_widget({pause, times, track, speed}, 10), 5);
    bar.width = width;
    return bar;
}

Widget StockPanels::chat_line(float width) const {
    const float room = width - button_side() - 22;
    std::string_view draft = from_.viewport.has_text_field ? std::string_view() : *from_.conversation.draft;
    // The end is where the typing goes on, so it is the start that gives way.
    while (!draft.empty() && layout_.fitted(draft, 14, room - 20) != draft)
        draft.remove_prefix(std::max<std::size_t>(cut_to(draft, 4).size(), 1));
    Widget field = row_widget({line(draft, 14, white, room)}, 1);
    if (!from_.viewport.has_text_field) field.children.push_back(patch_widget({2, 17}, accent_color));
    Widget send = icon_button(Intent::send, "@right");
    send.background.reset();
    Widget bar = row_widget({patch_widget({1, 1}, {}), growing(field), send});
    bar.background = sheet_color;
    bar.border = accent_color;
    bar.padding = 4;
    bar.width = width;
    return bar;
}

Widget StockPanels::round() const {
    const RoundView& round = scene_.view.round;
    const Presentation& game = level_.presentation;
    const bool has_room = layout_.area().size.x / layout_.scale() > 600 && round.team_scores.size() <= 2;
    Widget top = row_widget({}, 4);
    for (std::size_t i = 0; i < round.team_scores.size() && game.hud.scores; ++i) {
        Widget chip = row_widget({}, 8);
        if (has_room && i < game.team_names.size())
            chip.children.push_back(line(game.team_names[i], 13, white, 80));
        chip.children.push_back(text_widget(std::to_string(round.team_scores[i]), 17));
        chip.background = darker(team_color(static_cast<int>(i) + 1, level_), 0.22F);
        top.children.push_back(std::move(chip));
    }
    if (round.ends_at != 0 && !round.over && game.hud.clock) {
        Widget clock =
            framed(text_widget(clock_text(round.ends_at - scene_.time + ticks_per_second - 1), 17));
        // Its width must not flicker with its digits.
        clock = sized(clock, 20 + 11.5F * static_cast<float>(clock.text.size()), WidgetAlign::centre);
        top.children.insert(top.children.begin() + std::ssize(top.children) / 2, std::move(clock));
    }
    Widget all = column_widget({}, 4);
    all.align = WidgetAlign::centre;
    if (!top.children.empty()) all.children.push_back(std::move(top));
    if (round.wind != 0 && game.hud.wind) {
        all.children.push_back(
            framed(row_widget({text_widget("wind", 11, muted_color),
                               picture_widget(round.wind < 0 ? "@left" : "@right", {14, 14}, wind_color),
                               text_widget(std::to_string(std::abs(round.wind)), 12)})));
    }
    return all;
}

Widget StockPanels::banner() const {
    const RoundView& round = scene_.view.round;
    const float size =
        layout_.area().size.y / layout_.scale() < 400 || layout_.area().size.x / layout_.scale() < 500 ? 20
                                                                                                       : 28;
    Widget banner = sheet(row_widget({}, size * 0.35F));
    banner.padding.reset();
    const auto say = [&](std::string_view words, Color color = accent_color) {
        banner.children.push_back(text_widget(words, size, color));
    };
    const bool just_begun = std::ranges::any_of(from_.events, [&](const Event& event) {
        return event.type == EventType::round_started && age_s(event.tick) < round_banner_s;
    });
    if (!from_.extras.banner.empty()) {
        say(from_.extras.banner);
    } else if (!level_.presentation.hud.banner) {
        return banner;
    } else if (round.over && round.winner.empty()) {
        say("A draw");
    } else if (round.over) {
        Widget winner = player_name(round.winner, size);
        if (winner.color == muted_color) winner = text_widget(round.winner, size, accent_color);
        for (int team = 1; team <= std::ssize(round.team_scores); ++team) {
            const std::string name = level_.presentation.team_name(team);
            if (round.winner != name && round.winner != fmt::format("team {}", team)) continue;
            banner.border = team_color(team, level_);
            winner = text_widget(capitalised(name), size, lighter(*banner.border, 0.35F));
        }
        banner.children.push_back(std::move(winner));
        say("wins", white);
    } else if (just_begun && round.number > 1) {
        say(fmt::format("Round {}", round.number));
    }
    return banner;
}

Widget StockPanels::score_row(const CharacterView& player, float name_width, bool has_deaths) const {
    const Color color = player.slot == scene_.slot ? accent_color : white;
    Widget row = row_widget(
        {patch_widget({10, 10}, color_of(player, level_)),
         sized(line(player.name, 13, color, name_width), name_width),
         sized(line(std::to_string(player.score), 13, color, 100), has_deaths ? 52 : 44, WidgetAlign::end)});
    if (has_deaths)
        row.children.push_back(
            sized(line(std::to_string(player.deaths), 13, muted_color, 52), 52, WidgetAlign::end));
    return row;
}

Widget StockPanels::scoreboard(std::size_t rows, std::size_t columns) const {
    constexpr float name_width = 130;
    const std::vector<const CharacterView*> players = best_players(scene_, rows * columns);
    const std::size_t left_out = scene_.view.characters.size() - players.size();
    columns = std::max<std::size_t>((players.size() + rows - 1) / rows, 1);
    rows = std::max<std::size_t>((players.size() + columns - 1) / columns, 1);
    Widget board = sheet(row_widget({}, 24));
    board.align = WidgetAlign::start;
    for (std::size_t column = 0; column < columns; ++column) {
        std::string corner = column == 0 ? fmt::format("Round {}", scene_.view.round.number) : "";
        if (column == 0 && left_out > 0) corner += fmt::format(", {} players", scene_.view.characters.size());
        Widget list =
            column_widget({row_widget({sized(line(corner, 11, muted_color, name_width + 15), name_width + 15),
                                       sized(text_widget("score", 11, muted_color), 52, WidgetAlign::end),
                                       sized(text_widget("deaths", 11, muted_color), 52, WidgetAlign::end)})},
                          4);
        for (std::size_t i = column * rows; i < std::min(players.size(), (column + 1) * rows); ++i)
            list.children.push_back(score_row(*players[i], name_width, true));
        board.children.push_back(std::move(list));
    }
    return board;
}

Widget StockPanels::leaders() const {
    Widget list = framed(column_widget({}, 4));
    if (scene_.view.characters.size() < 2 || !level_.presentation.hud.scores) return list;
    for (const CharacterView* player : best_players(scene_, max_leaders))
        list.children.push_back(score_row(*player, 96, false));
    return list;
}

Widget StockPanels::vitals(float width) const {
    const CharacterView* self = scene_.protagonist();
    Widget rows = column_widget({}, 4);
    if (self == nullptr) return rows;
    const float height = is_touched() ? 38 : 46;
    float used = 0;
    const auto add = [&](Widget tile) {
        tile.height = height;
        const float tile_width = layout_.size_of(tile, width).x / layout_.scale() + 4;
        if (rows.children.empty() || used + tile_width > width) {
            rows.children.push_back(row_widget({}, 4));
            used = 0;
        }
        used += tile_width;
        rows.children.back().children.push_back(std::move(tile));
    };
    if (level_.presentation.hud.health && !self->is_bodiless) {
        const float bar_width = is_touched() ? 104 : 176;
        const float size = is_touched() ? 11 : 13;
        const int full = std::max(settings_of(*self, scene_.settings).health, 1);
        Widget bar{.type = WidgetType::bar, .width = bar_width, .height = is_touched() ? 6 : 9};
        bar.fill = self->alive
                       ? std::clamp(static_cast<float>(self->health) / static_cast<float>(full), 0.0F, 1.0F)
                       : 0;
        bar.color = health_color(bar.fill);
        const Color color = lighter(color_of(*self, level_), 0.55F);
        add(framed(column_widget(
            {row_widget({growing(line(name_of(*self, scene_.view), size, color, bar_width - 44)),
                         text_widget(self->alive ? std::to_string(self->health) : "down", size)}),
             bar},
            is_touched() ? 3 : 5)));
    }
    const AttributeSet* attributes = scene_.view.attributes.find(self->name);
    for (const DisplayItem& item : level_.display) {
        if (attributes == nullptr || !attributes->values.contains(item.attribute)) continue;
        const std::string value = value_text(attributes->values.at(item.attribute).value);
        Widget tile = column_widget({line(item.label, is_touched() ? 9 : 10, muted_color, 120),
                                     line(value, is_touched() ? 12 : 16, white, 120)},
                                    0);
        tile.align = WidgetAlign::centre;
        add(framed(row_widget({patch_widget({}, {}), std::move(tile), patch_widget({}, {})}), 3));
    }
    return rows;
}

Widget StockPanels::weapons(float room, float widest_slot) const {
    const CharacterView* self = scene_.protagonist();
    Widget bar = row_widget({}, 4);
    if (self == nullptr || self->is_bodiless || !level_.presentation.hud.weapons) return bar;
    const std::vector<Weapon>& all = scene_.settings.weapons;
    std::vector<std::size_t> choices;
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (self->may_select(all, index)) choices.push_back(index);
    }
    if (choices.empty()) return bar;
    const float narrowest_slot = 0.88F * widest_slot;
    const auto most = static_cast<std::size_t>(std::clamp((room + 4) / (narrowest_slot + 4), 1.0F, 9.0F));
    const std::size_t slots = std::min(most, choices.size());
    const float slot_width =
        std::clamp((room + 4) / static_cast<float>(slots) - 4, narrowest_slot, widest_slot);
    const auto held = static_cast<std::size_t>(std::ranges::find(choices, self->weapon) - choices.begin());
    const std::size_t first = std::min(held - std::min(held, slots / 2), choices.size() - slots);
    for (std::size_t place = first; place < first + slots; ++place) {
        const Weapon& weapon = all[choices[place]];
        const bool is_held = place == held;
        Widget icon = picture_widget(lower_case(weapon.name), {40, 24});
        if (!sprite_of(icon, level_)) icon.image = icon_name_of(weapon);
        if (!is_touched() && place < 9) {
            icon.width = slot_width - 10;
            icon.text = std::to_string(place + 1);
            icon.text_size = 9;
        }
        Widget slot = framed(button(Intent::weapon, "", std::to_string(place + 1)), 2);
        const float size = slot_width < 48 ? 8 : slot_width < 56 ? 9 : 10;
        slot.children = {icon, line(weapon.name, size, is_held ? accent_color : white, slot_width - 4)};
        if (is_held) slot.background = button_color;
        slot.is_selected = is_held;
        slot.gap = 1;
        slot.width = slot_width;
        slot.height = is_touched() ? 44 : 46;
        bar.children.push_back(std::move(slot));
    }
    return bar;
}

Widget StockPanels::values(std::size_t lines) const {
    Widget list = framed(column_widget({}, 3));
    for (const auto& [key, value] : scene_.view.values) {
        if (list.children.size() == lines || !level_.presentation.hud.values) break;
        list.children.push_back(
            row_widget({line(key, 13, muted_color, 130), line(value_text(value), 13, white, 200)}, 8));
    }
    return list;
}

Widget StockPanels::news(const Event& event) const {
    const auto words = [](std::string_view text) { return text_widget(text, 12, muted_color); };
    const auto said_of = [&](const std::string& name, std::string_view text) {
        return row_widget({player_name(name, 12), words(text)}, 4);
    };
    const std::string& victim = event.player.empty() ? event.text : event.player;
    if (event.type == EventType::joined) return said_of(event.player, "joined");
    if (event.type == EventType::left) return said_of(event.player, "left");
    if (event.type == EventType::out_of_bounds && !event.player.empty())
        return said_of(event.player, "fell out of the world");
    if (event.type != EventType::death || event.by.empty()) return {};
    if (event.by == victim) return said_of(victim, "blew up");
    Widget entry = said_of(event.by, "got");
    entry.children.push_back(victim.empty() ? words("an enemy") : player_name(victim, 12));
    return entry;
}

Widget StockPanels::feed(std::size_t entries) const {
    std::multimap<Tick, Widget> found;
    // Entries are found from the newest, so each goes before the others of its tick.
    const auto add = [&](Tick tick, Widget entry, float left_s) {
        entry = framed(row_widget({patch_widget({}, {}), std::move(entry), patch_widget({}, {})}, 4), 3);
        fade(entry, left_s * 2);
        found.emplace_hint(found.lower_bound(tick), tick, std::move(entry));
    };
    for (std::size_t place = from_.conversation.chat.size(); place-- > 0;) {
        const ChatLine& said = from_.conversation.chat[place];
        const float left_s = from_.conversation.draft ? 1 : chat_shown_s - age_s(said.tick);
        if (left_s <= 0) continue;
        Widget entry = row_widget({}, 6);
        entry.align = WidgetAlign::start;
        if (said.is_for_team) entry.children.push_back(text_widget("[team]", 13, rgb(0x7FE08A)));
        if (!said.speaker.empty()) entry.children.push_back(player_name(said.speaker, 13));
        entry.children.push_back(said.speaker.empty() ? paragraphs(said.text, 13, accent_color)
                                                      : text_widget(said.text, 13));
        add(said.tick, std::move(entry), left_s);
    }
    // News gives way to chat.
    for (auto event = from_.events.rbegin(); event != from_.events.rend() && found.size() < entries;
         ++event) {
        if (!level_.presentation.hud.feed || age_s(event->tick) >= news_shown_s) break;
        Widget entry = news(*event);
        if (!entry.children.empty()) add(event->tick, std::move(entry), news_shown_s - age_s(event->tick));
    }
    while (found.size() > entries) found.erase(found.begin());
    Widget list = column_widget({}, 2);
    list.align = WidgetAlign::start;
    for (auto& [tick, entry] : found) list.children.push_back(std::move(entry));
    return list;
}

Widget StockPanels::messages(std::size_t entries, float text_size) const {
    Widget list = column_widget({}, 3);
    list.align = WidgetAlign::centre;
    const auto add = [&](std::string_view text, bool is_error, float age) {
        if (age >= message_shown_s) return;
        if (list.children.size() == entries) list.children.erase(list.children.begin());
        list.children.push_back(
            text_widget(text, text_size, faded(is_error ? error_color : white, message_shown_s - age)));
    };
    for (const Event& event : from_.events) {
        const bool is_error = event.type == EventType::script_error;
        const bool is_message = event.type == EventType::message && event.by.empty();
        // Whoever watches a recording is shown every error.
        if ((is_error && from_.seat == Seat::viewer) ||
            ((is_error || is_message) && is_meant_for(from_.viewer, event)))
            add(event.text, is_error, age_s(event.tick));
    }
    for (const ClientNotice& notice : from_.notices) add(notice.text, notice.is_error, notice.age_s);
    return list;
}

Widget StockPanels::menu(const Menu& menu, int columns, float width) const {
    const auto entry = [&](Widget choice, std::size_t digit) {
        choice.align = WidgetAlign::start;
        if (from_.controls.device != Controls::Device::keyboard) return choice;
        choice.children = {row_widget({sized(text_widget(std::to_string(digit), 13, accent_color), 14),
                                       paragraphs(std::exchange(choice.text, ""), 14, white)})};
        return choice;
    };
    std::vector<Widget> choices;
    for (const std::string& choice : menu.page()) {
        const std::size_t digit = choices.size() + 1;
        choices.push_back(
            entry(button(Intent::choice, cut_to(choice, max_chat_bytes), std::to_string(digit)), digit));
    }
    if (menu.choices.size() > menu.page_size)
        choices.push_back(entry(framed(button(Intent::more, "More…"), is_touched() ? 9 : 6), 0));
    Widget close = icon_button(Intent::close_menu, "@close");
    close.background = Color{};
    Widget list =
        columns == 1 ? column_widget(std::move(choices), 4) : grid_widget(std::move(choices), columns, 4);
    Widget title = growing(text_widget(cut_to(menu.title, max_chat_bytes), 17, accent_color));
    Widget all = sheet(column_widget({row_widget({std::move(title), close}), std::move(list)}, 4));
    all.width = width;
    return all;
}

Widget StockPanels::help(int key_columns, std::size_t max_text_bytes, float width) const {
    const Presentation& game = level_.presentation;
    const bool is_open = from_.controls.help == Controls::Help::open;
    const std::vector<HelpRow> rows =
        key_columns > 0 ? from_.controls.help_rows(scene_) : std::vector<HelpRow>{};
    Widget all = is_open ? sheet(column_widget({}, 8)) : framed(column_widget({}, 6), 10);
    if (!is_open && rows.empty() && game.help.empty()) return all;
    all.width = width;
    if (is_open || !game.title.empty() || is_touched()) {
        Widget close = icon_button(Intent::dismiss_help, "@close");
        close.background = Color{};
        all.children.push_back(
            row_widget({growing(text_widget(title_of(level_), 18, accent_color)), close}, 8));
        if (game.icon)
            all.children[0].children.insert(all.children[0].children.begin(),
                                            picture_widget("@game", {28, 28}));
    }
    if (!game.help.empty() && max_text_bytes > 0) {
        const std::string start(cut_to(game.help, max_text_bytes));
        all.children.push_back(paragraphs(start.size() < game.help.size() ? start + "…" : start, 13, white));
    }
    std::vector<Widget> keys;
    keys.reserve(rows.size());
    for (const HelpRow& row : rows) {
        keys.push_back(
            row_widget({growing(line(row.action, 12, muted_color, 130)), line(row.keys, 12, white, 150),
                        patch_widget({key_columns > 1 ? 10.0F : 0.0F, 0}, {})},
                       3));
    }
    if (!keys.empty()) all.children.push_back(grid_widget(std::move(keys), key_columns, 3));
    if (!is_open) return all;
    std::vector<Widget> buttons{button(Intent::mute, from_.controls.is_muted ? "Sound off" : "Sound on")};
    for (const std::string& label : from_.viewport.buttons)
        buttons.push_back(button(Intent::front_end, label, label));
    for (Widget& each : buttons) each.text_size = 13;
    const int columns = std::min(static_cast<int>(buttons.size()), 3);
    all.children.push_back(grid_widget(std::move(buttons), columns, 5));
    return all;
}

}  // namespace rubble
