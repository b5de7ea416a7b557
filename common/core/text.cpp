#include "common/core/text.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include <fmt/core.h>
#include <utf8.h>

namespace rubble {
namespace {

/// Two letters that have changed places count as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::vector<std::size_t>> edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    std::iota(edits[0].begin(), edits[0].end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        edits[i][0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            edits[i][j] = std::min({edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), edits[i - 1][j] + 1,
                                    edits[i][j - 1] + 1});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits.back().back();
}

/// Lower for a likelier slip, and nothing if `typed` is another word altogether.
std::optional<std::size_t> slip_between(std::string_view typed, std::string_view choice) {
    constexpr std::size_t most_edits = 3;
    constexpr std::size_t shortest_stem = 3;
    const auto last_name = [](std::string_view key) { return key.substr(key.rfind('.') + 1); };
    const bool is_in_another_section = !last_name(typed).empty() && last_name(typed) == last_name(choice);
    // A start that many choices share, such as "debris." or "on_", makes none of them nearer.
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(typed, choice).in1 - typed.begin());
    const std::size_t start = typed.substr(0, shared).find_last_of("._") + 1;
    typed.remove_prefix(start);
    choice.remove_prefix(start);
    const std::size_t longer = std::max(typed.size(), choice.size());
    const std::size_t edits = edit_distance(typed, choice);
    if (edits < longer && edits <= std::clamp<std::size_t>(longer / 3, 1, most_edits)) return edits;
    if (is_in_another_section) return most_edits + 1;
    if (typed.size() >= shortest_stem && choice.starts_with(typed)) return most_edits + 1 + edits;
    return {};
}

struct Utf8Letter {
    char32_t code = 0;
    /// 0 if the text does not start with well-formed UTF-8.
    std::size_t bytes = 0;
};

Utf8Letter first_letter(std::string_view text) {
    const std::string_view start = text.substr(0, 4);
    const char* next = start.data();
    const char* const valid_end = utf8::find_invalid(next, next + start.size());
    if (valid_end == next) return {};
    const char32_t code = utf8::next(next, valid_end);
    return {code, static_cast<std::size_t>(next - start.data())};
}

/// Controls, line separators, and the invisible marks that hide text or turn it round. The joiners are not
/// among them, since Persian, Indic scripts and emoji are spelt with those.
bool steers_a_terminal(char32_t code) {
    if (code == 0x200C || code == 0x200D) return false;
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

std::u32string printable_letters(std::string_view text) {
    return utf8::utf8to32(printable(text));
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> choices) {
    constexpr std::size_t longest_compared = 100;
    const std::string word = lower_case(cut_to(typed, longest_compared));
    std::string_view nearest;
    std::size_t least = SIZE_MAX;
    for (const std::string_view choice : choices) {
        const std::size_t slip =
            slip_between(word, lower_case(cut_to(choice, longest_compared))).value_or(SIZE_MAX);
        if (slip >= least) continue;
        least = slip;
        nearest = choice;
    }
    return least == SIZE_MAX ? "" : fmt::format("; did you mean \"{}\"?", printable(nearest));
}

std::string printable_lines(std::string_view text) {
    std::string lines;
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
        lines += printable(text.substr(0, end)) + '\n';
    return lines + printable(text);
}

}  // namespace rubble
