#include "server/room/names.h"

#include <fmt/core.h>

#include "common/core/text.h"
#include "common/world/limits.h"

namespace rubble {

std::optional<std::string> checked_name(std::string_view wish) {
    const std::size_t first = wish.find_first_not_of(' ');
    if (first == std::string_view::npos) return "player";
    const std::string name(wish.substr(first, wish.find_last_not_of(' ') + 1 - first));
    if (name.size() > max_name_bytes || printable(name) != name) return std::nullopt;
    return name;
}

std::string unique_name(const std::string& name, const std::function<bool(const std::string&)>& is_taken) {
    std::string candidate = name;
    for (int number = 2; is_taken(candidate); ++number) {
        const std::string suffix = fmt::format(" {}", number);
        candidate = std::string(cut_to(name, max_name_bytes - suffix.size())) + suffix;
    }
    return candidate;
}

}  // namespace rubble
