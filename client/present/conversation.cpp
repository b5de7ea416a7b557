#include "client/present/conversation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include "client/scene/positions.h"
#include "common/core/text.h"

namespace rubble {
namespace {

constexpr std::size_t max_chat_lines = 8;
constexpr std::size_t max_menu_choices = 256;
/// A menu closes when its player has walked this far, so that the digits choose weapons again.
constexpr float menu_reach_px = 64;
/// A longer step between two views is a respawn or a teleport.
constexpr float longest_step_px = 32;

/// Nothing if it has no choices, which closes a menu. It comes from a server, so it may be anything.
std::optional<Menu> menu_of(const Event& event) {
    const auto json = nlohmann::json::parse(event.text, nullptr, false);
    if (!json.is_object() || !json.contains("choices") || !json["choices"].is_array()) return std::nullopt;
    Menu menu{.name = event.by, .opened_at = event.tick};
    if (json.contains("title") && json["title"].is_string()) menu.title = json["title"].get<std::string>();
    for (const auto& choice : json["choices"]) {
        if (choice.is_string() && menu.choices.size() < max_menu_choices)
            menu.choices.push_back(choice.get<std::string>());
    }
    if (menu.choices.empty()) return std::nullopt;
    return menu;
}

TypedCommand command_with(std::string name, const char* key, std::string_view text) {
    nlohmann::json args;
    args[key] = std::string(text);
    return {std::move(name), args.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)};
}

}  // namespace

std::span<const std::string> Menu::page() const {
    return std::span(choices).subspan(page_start, std::min(page_size, choices.size() - page_start));
}

void Menu::turn_page() {
    page_start = page_start + page_size < choices.size() ? page_start + page_size : 0;
}

void Conversation::begin_level(std::string help) {
    help_ = std::move(help);
    chat.clear();
    menu.reset();
}

void Conversation::add(ChatLine line) {
    chat.push_back(std::move(line));
    if (chat.size() > max_chat_lines) chat.pop_front();
}

void Conversation::observe(const Scene& scene, std::span<const Event> events, std::string_view viewer,
                           bool can_answer) {
    // A recording may have been wound back.
    if (scene.view.tick < tick_)
        std::erase_if(chat, [&](const ChatLine& line) { return line.tick >= scene.view.tick; });
    tick_ = scene.view.tick;
    for (const Event& event : events) {
        const bool is_ours = !viewer.empty() && event.player == viewer;
        if (event.type == EventType::chat) add({event.tick, event.player, event.text});
        if (event.type == EventType::message && is_ours && !event.by.empty())
            add({event.tick, event.by, event.text, true});
        if (event.type == EventType::round_ended && menu && menu->opened_at < event.tick) menu.reset();
        if (event.type != EventType::menu || !is_ours || !can_answer) continue;
        std::optional<Menu> offered = menu_of(event);
        // Rules may offer the same menu again and again.
        if (offered && menu && offered->choices == menu->choices) offered->page_start = menu->page_start;
        menu = std::move(offered);
    }
    follow_walk(scene);
}

void Conversation::follow_walk(const Scene& scene) {
    const CharacterView* self = scene.protagonist();
    const std::optional<float> x = self && self->alive ? std::optional(position_of(*self).x) : std::nullopt;
    const std::optional<float> before = std::exchange(last_x_, x);
    if (!menu || !x || !before || self->move == 0 || std::abs(*x - *before) > longest_step_px) return;
    menu->walked_px += *x - *before;
    if (std::abs(menu->walked_px) > menu_reach_px) menu.reset();
}

void Conversation::set_draft(std::string_view text) {
    std::string line(text);
    std::ranges::replace_if(
        line, [](char byte) { return byte == '\n' || byte == '\r' || byte == '\t'; }, ' ');
    if (draft) draft = cut_to(printable(cut_to(line, max_chat_bytes)), max_chat_bytes);
}

void Conversation::erase_letter() {
    if (draft && !draft->empty()) draft->resize(cut_to(*draft, draft->size() - 1).size());
}

std::optional<TypedCommand> Conversation::send_draft() {
    const std::string line(trimmed(std::exchange(draft, std::nullopt).value_or("")));
    if (line.empty()) return std::nullopt;
    // The rules hear it too, and may have more to say.
    if (line == "/help") {
        if (!help_.empty()) add({.tick = tick_, .text = help_});
        add({.tick = tick_,
             .text = "A line that begins with /t goes to your team alone. The menu lists the controls."});
    }
    return command_with("say", "text", line);
}

std::optional<TypedCommand> Conversation::choose(std::size_t place) {
    if (!menu || place >= menu->page().size()) return std::nullopt;
    TypedCommand answer = command_with(menu->name, "choice", menu->page()[place]);
    menu.reset();
    return answer;
}

}  // namespace rubble
