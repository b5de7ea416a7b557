#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/render/hud.h"

// What players and rules say to each other: chat and menus.
namespace rubble {

/// A question from the rules. It is shown a page at a time, so that each choice has a digit.
struct Menu {
    static constexpr std::size_t page_size = 9;

    /// The command that answers it.
    std::string name;
    std::string title;
    std::vector<std::string> choices;
    std::size_t page_start = 0;

    std::span<const std::string> page() const;
    /// After the last page comes the first.
    void turn_page();
};

struct Conversation {
    /// The latest chat events, oldest first.
    std::deque<Event> chat;
    /// The line that is being typed.
    std::optional<std::string> draft;
    std::optional<Menu> menu;

    /// `player` is the one whose menus to show.
    void observe(std::span<const Event> events, std::string_view player);
};

void draw_conversation(const Hud& hud, const Scene& scene, const Conversation& conversation);

/// The row of the menu under a point of the screen. The one after its page turns the page.
std::optional<std::size_t> menu_row_at(Vec2 point, Vec2 screen, const Menu& menu);

}  // namespace rubble
