#include "common/core/text.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/ranges.h>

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

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string printable(std::string_view text) {
    // fmt's debug form also adds quotes and escapes quotes and backslashes, which are harmless as they are.
    const std::string quoted = fmt::format("{:?}", text);
    std::string result;
    for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
        if (quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\')) ++i;
        result += quoted[i];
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
