#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/scene/scene.h"
#include "common/world/event.h"

// What players and rules say to each other: chat and menus.
namespace rubble {

inline constexpr std::size_t max_chat_bytes = 200;

/// For the rules.
struct TypedCommand {
    std::string name;
    /// A JSON object.
    std::string args;

    bool operator==(const TypedCommand&) const = default;
};

/// A question from the rules.
struct Menu {
    /// The command that answers it.
    std::string name;
    std::string title;
    std::vector<std::string> choices;
    Tick opened_at = 0;
    /// It is shown a page at a time, so that each choice has a digit and all fit the screen.
    std::size_t page_start = 0;
    std::size_t page_size = 9;
    /// How far its player has walked since, to the right.
    float walked_px = 0;

    std::span<const std::string> page() const;
    /// After the last page comes the first.
    void turn_page();
};

struct ChatLine {
    Tick tick = 0;
    /// Empty for the presenter's own answers.
    std::string speaker;
    std::string text;
    bool is_for_team = false;

    bool operator==(const ChatLine&) const = default;
};

class Conversation {
public:
    /// `viewer` is the player whose team's chat is shown. Their menus are too, if they can answer.
    void observe(const Scene& scene, std::span<const Event> events, std::string_view viewer, bool can_answer);
    /// Forgets all but the draft.
    void begin_level(std::string help);

    /// Both keep only what is text, and fits.
    void set_draft(std::string_view text);
    void type(std::string_view text) { set_draft(draft.value_or("") + std::string(text)); }
    void erase_letter();
    /// Closes the chat line. Nothing is sent for an empty one.
    std::optional<TypedCommand> send_draft();
    /// Closes the menu, if its page has such a place.
    std::optional<TypedCommand> choose(std::size_t place);

    /// The latest lines, oldest first.
    std::deque<ChatLine> chat;
    /// The line that is being typed.
    std::optional<std::string> draft;
    std::optional<Menu> menu;

private:
    void add(ChatLine line);
    void follow_walk(const Scene& scene);

    std::string help_;
    Tick tick_ = 0;
    std::optional<float> last_x_;
};

}  // namespace rubble
