#include "client/apps/conversation_controls.h"

#include <utility>

#include <nlohmann/json.hpp>
#include <utf8.h>

#include "common/core/text.h"

namespace rubble {
namespace {

constexpr std::size_t max_chat_bytes = 200;

TypedCommand command_with(std::string name, const char* key, std::string_view text) {
    return {std::move(name), nlohmann::json{{key, text}}.dump()};
}

}  // namespace

std::vector<TypedCommand> ConversationControls::apply(Gestures& gestures, Vec2 screen,
                                                      Conversation& conversation) {
    std::vector<TypedCommand> commands;
    const bool was_typing = draft_.has_value();
    for (const char32_t letter : gestures.typed) type(letter, commands);
    if (was_typing || draft_ || !commands.empty()) {
        if (gestures.pressed({GLFW_KEY_ESCAPE})) draft_.reset();
        spent_ |= gestures.down | gestures.struck;
    } else if (conversation.menu) {
        if (auto answer = answer_menu(gestures, screen, conversation.menu))
            commands.push_back(std::move(*answer));
    }
    gestures.struck &= ~spent_;
    spent_ &= gestures.down;
    gestures.down &= ~spent_;
    conversation.draft = draft_ ? std::optional(utf8::utf32to8(*draft_)) : std::nullopt;
    return commands;
}

void ConversationControls::type(char32_t letter, std::vector<TypedCommand>& commands) {
    if (!draft_) {
        if (letter == U'\n' || letter == U't' || letter == U'T') draft_.emplace();
    } else if (letter == U'\n') {
        const std::string line = utf8::utf32to8(*std::exchange(draft_, std::nullopt));
        if (!trimmed(line).empty()) commands.push_back(command_with("say", "text", trimmed(line)));
    } else if (letter == U'\b') {
        if (!draft_->empty()) draft_->pop_back();
    } else if (utf8::utf32to8(*draft_ + letter).size() <= max_chat_bytes) {
        *draft_ += letter;
    }
}

std::optional<TypedCommand> ConversationControls::answer_menu(Gestures& gestures, Vec2 screen,
                                                              std::optional<Menu>& menu) {
    const auto takes = [&](int key) {
        if (!gestures.struck[key] || spent_[key]) return false;
        spent_.set(key);
        return true;
    };
    const std::span<const std::string> page = menu->page();
    constexpr std::size_t no_row = SIZE_MAX;
    std::size_t row = menu_row_at(gestures.pointer, screen, *menu).value_or(no_row);
    if (row != no_row && !takes(GLFW_MOUSE_BUTTON_LEFT)) row = no_row;
    for (std::size_t digit = 0; digit < page.size(); ++digit) {
        if (takes(GLFW_KEY_1 + static_cast<int>(digit))) row = digit;
    }
    std::optional<TypedCommand> answer;
    if (row < page.size()) answer = command_with(menu->name, "choice", page[row]);
    if (answer || takes(GLFW_KEY_ESCAPE)) {
        menu.reset();
    } else if (row != no_row || takes(GLFW_KEY_0)) {
        menu->turn_page();
    }
    return answer;
}

}  // namespace rubble
