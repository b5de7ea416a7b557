#include "client/render/conversation.h"

#include <algorithm>
#include <ranges>

#include <nlohmann/json.hpp>

#include "client/render/palette.h"
#include "common/core/text.h"

namespace rubble {
namespace {

constexpr std::size_t max_chat_lines = 8;
constexpr float chat_shown_s = 12;
constexpr float chat_text_size = 14;
constexpr float chat_line_height = 21;
constexpr float chat_width = 420;
/// Letters are drawn at a whole number of pixels, which may be larger than was measured.
constexpr float rounding_margin = 0.94F;
constexpr float menu_width = 300;
constexpr float menu_title_height = 40;
constexpr float menu_row_height = 28;

/// Nothing if it has no choices, which closes a menu. It comes from a server, so it may be anything.
std::optional<Menu> menu_of(const Event& event) {
    const auto json = nlohmann::json::parse(event.text, nullptr, false);
    if (!json.is_object() || !json.contains("choices") || !json["choices"].is_array()) return std::nullopt;
    Menu menu{event.by};
    if (json.contains("title") && json["title"].is_string()) menu.title = json["title"].get<std::string>();
    for (const auto& choice : json["choices"]) {
        if (choice.is_string()) menu.choices.push_back(choice.get<std::string>());
    }
    if (menu.choices.empty()) return std::nullopt;
    return menu;
}

std::size_t menu_rows(const Menu& menu) {
    return menu.page().size() + (menu.choices.size() > Menu::page_size ? 1 : 0);
}

/// Right of the middle, which is where one's own character stands.
Vec2 menu_corner(Vec2 hud_size) {
    return {std::max(10.0F, std::min(hud_size.x / 2 + 50, hud_size.x - menu_width - 10)), hud_size.y * 0.26F};
}

void draw_menu(const Hud& hud, const Menu& menu) {
    const Vec2 corner = menu_corner(hud.size);
    const std::size_t rows = menu_rows(menu);
    hud.pen.box(corner, {menu_width, menu_title_height + menu_row_height * static_cast<float>(rows) + 26}, 9,
                rgb(0x141826));
    hud.text(corner + Vec2{14, 21}, menu.title, {17, accent_color, Align::left, menu_width - 28});
    float y = corner.y + menu_title_height + menu_row_height / 2;
    for (std::size_t row = 0; row < rows; ++row, y += menu_row_height) {
        const bool is_choice = row < menu.page().size();
        hud.pen.box({corner.x + 8, y - 12}, {menu_width - 16, 24}, 5, rgb(0x3C4A78, is_choice ? 200 : 90));
        hud.text({corner.x + 18, y}, is_choice ? std::to_string(row + 1) : "0", {13, accent_color});
        hud.text({corner.x + 40, y}, is_choice ? menu.page()[row] : "More…",
                 {14, white, Align::left, menu_width - 56});
    }
    hud.text({corner.x + menu_width - 12, y - 1}, "Esc closes", {11, muted_color, Align::right});
}

/// The longest start of a text that fits a width: up to a space if there is one, and never nothing.
std::string_view first_line(const Font& font, std::string_view text, float width) {
    std::string_view line = cut_to(text, 160);
    while (line.size() > 4 && font.width(line, chat_text_size) > width) {
        const std::size_t space = line.rfind(' ');
        line = space != std::string_view::npos && space > 0 ? line.substr(0, space)
                                                            : cut_to(line, line.size() - 1);
    }
    return line.empty() ? text.substr(0, 1) : line;
}

/// Upwards from `bottom`. Returns how many lines it took.
std::size_t draw_chat_entry(const Hud& hud, const Scene& scene, const Event& said, float bottom,
                            float opacity) {
    constexpr std::size_t max_entry_lines = 4;
    const auto& characters = scene.view.characters;
    const auto speaker = std::ranges::find(characters, said.player, &CharacterView::name);
    const Color color = speaker == characters.end() ? muted_color : lighter(color_of(*speaker), 0.5F);
    const float indent = std::min(hud.font.width(said.player, chat_text_size), 140.0F) + 10;
    std::vector<std::string_view> lines;
    for (std::string_view rest = trimmed(said.text); !rest.empty();
         rest = trimmed(rest.substr(lines.back().size())))
        lines.push_back(lines.size() + 1 == max_entry_lines
                            ? rest
                            : first_line(hud.font, rest, (chat_width - indent) * rounding_margin));
    float y = bottom - chat_line_height * static_cast<float>(lines.size());
    if (!lines.empty())
        hud.text({14, y}, said.player, {chat_text_size, faded(color, opacity), Align::left, 141});
    for (const std::string_view line : lines) {
        hud.text({14 + indent, y}, line,
                 {chat_text_size, faded(white, opacity), Align::left, chat_width - indent});
        y += chat_line_height;
    }
    return lines.size();
}

void draw_draft(const Hud& hud, std::string_view draft, float y) {
    // The end is where the typing goes on, so it is the start that gives way.
    while (hud.font.width(draft, chat_text_size) > chat_width - 80)
        draft.remove_prefix(std::max<std::size_t>(cut_to(draft, 4).size(), 1));
    hud.pen.box({10, y - 14}, {chat_width, 28}, 7, rgb(0x141826, 230));
    hud.text({20, y}, "Say", {chat_text_size, accent_color});
    hud.text({58, y}, std::string(draft) + "|", {chat_text_size});
}

}  // namespace

std::span<const std::string> Menu::page() const {
    return std::span(choices).subspan(page_start, std::min(page_size, choices.size() - page_start));
}

void Menu::turn_page() {
    page_start = page_start + page_size < choices.size() ? page_start + page_size : 0;
}

void Conversation::observe(std::span<const Event> events, std::string_view player) {
    for (const Event& event : events) {
        if (event.type == EventType::menu && !player.empty() && event.player == player) menu = menu_of(event);
        if (event.type != EventType::chat) continue;
        // A recording may have been wound back.
        while (!chat.empty() && (chat.back().tick > event.tick || chat.back() == event)) chat.pop_back();
        chat.push_back(event);
        if (chat.size() > max_chat_lines) chat.pop_front();
    }
}

void draw_conversation(const Hud& hud, const Scene& scene, const Conversation& conversation) {
    // Above the news of who joined and died.
    const float bottom = hud.size.y - 232;
    std::size_t lines = 0;
    for (const Event& said : std::views::reverse(conversation.chat)) {
        const auto age_s = static_cast<float>((scene.time - said.tick) * tick_seconds);
        if (age_s < -1 || lines >= max_chat_lines || (age_s > chat_shown_s && !conversation.draft)) continue;
        lines += draw_chat_entry(hud, scene, said, bottom - chat_line_height * static_cast<float>(lines),
                                 conversation.draft ? 1 : chat_shown_s - age_s);
    }
    if (conversation.draft) draw_draft(hud, *conversation.draft, bottom + 6);
    if (conversation.menu) draw_menu(hud, *conversation.menu);
}

std::optional<std::size_t> menu_row_at(Vec2 point, Vec2 screen, const Menu& menu) {
    const float scale = 1 / Hud::scale_for(screen);
    const Vec2 within = point * scale - menu_corner(screen * scale);
    const float row = (within.y - menu_title_height) / menu_row_height;
    if (within.x < 0 || within.x > menu_width || row < 0 || row >= static_cast<float>(menu_rows(menu)))
        return std::nullopt;
    return static_cast<std::size_t>(row);
}

}  // namespace rubble
