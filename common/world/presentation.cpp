#include "common/world/presentation.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

/// A key's name in a scenario, and its code. Escape, Enter, Tab and the function keys stay the client's own.
constexpr auto named_keys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"space", "Space"}, {"shift", "ShiftLeft"}, {"ctrl", "ControlLeft"}, {"alt", "AltLeft"},
    {"up", "ArrowUp"},  {"down", "ArrowDown"},  {"left", "ArrowLeft"},   {"right", "ArrowRight"},
    {",", "Comma"},     {".", "Period"},        {"/", "Slash"},          {";", "Semicolon"},
    {"'", "Quote"},     {"[", "BracketLeft"},   {"]", "BracketRight"},   {"\\", "Backslash"},
    {"-", "Minus"},     {"=", "Equal"},         {"`", "Backquote"},      {"backspace", "Backspace"},
});

template <typename Asset>
const Asset* asset_named(const std::vector<Asset>& assets, std::string_view name) {
    const auto found = std::ranges::find(assets, name, &Asset::name);
    return found == assets.end() ? nullptr : &*found;
}

}  // namespace

std::string key_code(std::string_view name) {
    const std::string word = lower_case(name);
    const char last = word.empty() ? ' ' : word.back();
    const std::string_view prefix = std::string_view(word).substr(0, word.size() - 1);
    if (last >= 'a' && last <= 'z' && (prefix.empty() || prefix == "key"))
        return std::string("Key") + static_cast<char>(last - 'a' + 'A');
    if (last >= '0' && last <= '9' && (prefix.empty() || prefix == "digit"))
        return std::string("Digit") + last;
    for (const auto& [usual, code] : named_keys) {
        if (word == usual || word == lower_case(code)) return std::string(code);
    }
    throw InputError(
        "key must be a letter, a digit, a sign such as \",\", or Space, Shift, Ctrl, Alt, Backspace, Up, "
        "Down, "
        "Left or Right, not \"{}\"",
        printable(cut_to(name, 32)));
}

std::string Presentation::team_name(int team) const {
    if (team >= 1 && team <= std::ssize(team_names)) return team_names[static_cast<std::size_t>(team) - 1];
    return fmt::format("team {}", team);
}

const EffectSheet* Presentation::effect(std::string_view name) const {
    return asset_named(effects, name);
}

const PanelPicture* Presentation::picture(std::string_view name) const {
    return asset_named(pictures, name);
}

}  // namespace rubble
