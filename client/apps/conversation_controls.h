#pragma once

#include <vector>

#include "client/apps/options.h"
#include "client/apps/window.h"
#include "client/render/conversation.h"

namespace rubble {

/// The keys and clicks that chat and answer menus.
class ConversationControls {
public:
    /// Returns what to send. It takes what it has used out of `gestures`, so that typing moves nobody.
    std::vector<TypedCommand> apply(Gestures& gestures, Vec2 screen, Conversation& conversation);

private:
    std::optional<TypedCommand> answer_menu(Gestures& gestures, Vec2 screen, std::optional<Menu>& menu);
    void type(char32_t letter, std::vector<TypedCommand>& commands);

    std::optional<std::u32string> draft_;
    /// Keys and buttons that chat or a menu has used. The game ignores them until they are released.
    Gestures::Keys spent_;
};

}  // namespace rubble
