#include "common/core/number.h"

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <string>

namespace rubble {

std::optional<double> parse_double(std::string_view text) {
#ifdef __EMSCRIPTEN__
    // Its from_chars reads no doubles, and it has only one locale.
    const std::string word(text);
    char* stop = nullptr;
    errno = 0;
    const double value = std::strtod(word.c_str(), &stop);
    const bool is_plain = word.find_first_of("+ \t\n\v\f\r") != 0 && word.find_first_of("xX") == word.npos;
    if (word.empty() || !is_plain || errno != 0 || stop != word.c_str() + word.size()) return std::nullopt;
#else
    double value = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
#endif
    return value;
}

}  // namespace rubble
