#include "common/core/image.h"

#include <charconv>

namespace rubble {

std::optional<Color> parse_color(std::string_view text) {
    if (text.starts_with('#')) text.remove_prefix(1);
    std::uint32_t bits = 0;
    const char* end = text.data() + text.size();
    if ((text.size() != 3 && text.size() != 6 && text.size() != 8) ||
        std::from_chars(text.data(), end, bits, 16).ptr != end)
        return std::nullopt;
    const auto channel = [&](int place) {
        return static_cast<std::uint8_t>(text.size() == 3 ? (bits >> 4 * place & 15) * 17
                                                          : bits >> 8 * place);
    };
    return Color{channel(2), channel(1), channel(0), text.size() == 8 ? channel(3) : std::uint8_t{255}};
}

}  // namespace rubble
