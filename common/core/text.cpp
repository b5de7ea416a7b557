#include "common/core/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

#include <fmt/core.h>

namespace rubble {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

struct Utf8Letter {
    char32_t code = 0;
    /// 0 if the text does not start with well-formed UTF-8.
    std::size_t bytes = 0;
};

Utf8Letter first_letter(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text[0]);
    const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
    if (bytes == 0) return {lead, 1};
    if (bytes == 1 || bytes > 4 || bytes > text.size()) return {};
    char32_t code = lead & (0x7FU >> bytes);
    for (const char next : text.substr(1, bytes - 1)) {
        if ((next & 0xC0) != 0x80) return {};
        code = code << 6 | (next & 0x3F);
    }
    constexpr std::array<char32_t, 5> least_code{0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least_code[bytes] || code > 0x10FFFF || is_surrogate ? Utf8Letter{}
                                                                       : Utf8Letter{code, bytes};
}

/// Controls, line separators, and the invisible marks that hide text or turn it round.
bool steers_a_terminal(char32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x200B && code <= 0x200F) ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2060 && code <= 0x206F) || code == 0xFEFF;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view cut_to(std::string_view text, std::size_t max_bytes) {
    if (text.size() <= max_bytes) return text;
    for (std::size_t back = 1; back < 4 && back <= max_bytes; ++back) {
        if (first_letter(text.substr(max_bytes - back)).bytes > back) return text.substr(0, max_bytes - back);
    }
    return text.substr(0, max_bytes);
}

// fmt's "{:?}" does much the same, but version 9 aborts on some broken UTF-8.
std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const auto [code, bytes] = first_letter(text);
        if (bytes == 0) {
            result += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(text[0]));
        } else if (const std::size_t named = std::u32string_view(U"\n\r\t").find(code); named < 3) {
            result += {'\\', "nrt"[named]};
        } else if (steers_a_terminal(code)) {
            result += code < 0x100 ? fmt::format("\\x{:02x}", +code) : fmt::format("\\u{:04x}", +code);
        } else {
            result += text.substr(0, bytes);
        }
        text.remove_prefix(std::max<std::size_t>(bytes, 1));
    }
    return result;
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> choices) {
    if (choices.empty()) return {};
    constexpr std::size_t longest_compared = 100;
    const std::string word = lower_case(typed.substr(0, longest_compared));
    const auto nearest = std::min_element(choices.begin(), choices.end(), [&](auto a, auto b) {
        return edit_distance(word, lower_case(a)) < edit_distance(word, lower_case(b));
    });
    return fmt::format("; did you mean \"{}\"?", printable(*nearest));
}

}  // namespace rubble
