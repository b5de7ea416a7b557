#include "server/script/pattern.h"

#include <locale>

#include "server/script/machine.h"

namespace rubble {
namespace {

/// For `%a` and the like. Any other character after a `%` stands for itself.
bool class_holds(char name, char letter) {
    using Ctype = std::ctype<char>;
    constexpr std::string_view names = "acdglpsuwxACDGLPSUWX";
    constexpr std::array masks{Ctype::alpha, Ctype::cntrl, Ctype::digit, Ctype::graph, Ctype::lower,
                               Ctype::punct, Ctype::space, Ctype::upper, Ctype::alnum, Ctype::xdigit};
    const std::size_t index = names.find(name);
    if (index == std::string_view::npos) return name == letter;
    const auto classes = Ctype::classic_table()[static_cast<unsigned char>(letter)];
    return ((classes & masks[index % masks.size()]) != 0) == (index < masks.size());
}

bool is_one_of(char letter, std::string_view choices) {
    return choices.find(letter) != std::string_view::npos;
}

}  // namespace

PatternMatcher::End PatternMatcher::match_at(std::size_t start) {
    capture_count_ = 0;
    return match_rest(start, 0);
}

PatternMatcher::End PatternMatcher::match_nested(std::size_t at, std::size_t item) {
    if (++depth_ > max_pattern_depth) raise_error(lua_, "pattern too complex");
    const End end = match_rest(at, item);
    --depth_;
    return end;
}

PatternMatcher::End PatternMatcher::match_rest(std::size_t at, std::size_t item) {
    while (item < pattern_.size()) {
        spend(lua_, 1);
        const char first = pattern_[item];
        if (first == '(') return open_capture(at, item + 1);
        if (first == ')') return close_capture(at, item + 1);
        if (first == '$' && item + 1 == pattern_.size()) return at == subject_.size() ? End(at) : End();
        if (first == '%' && is_one_of(pattern_at(item + 1), "bf0123456789")) {
            const End next = match_escape(at, item);
            if (!next) return {};
            at = *next;
            continue;
        }
        const std::size_t end = end_of_item(item);
        const bool takes = item_takes(at, item, end);
        if (takes && is_one_of(pattern_at(end), "?*+-")) return match_repeated(at, item, end);
        const bool may_skip = is_one_of(pattern_at(end), "?*-");
        if (!takes && !may_skip) return {};
        at += takes ? 1 : 0;
        item = takes ? end : end + 1;
    }
    return at;
}

PatternMatcher::End PatternMatcher::open_capture(std::size_t at, std::size_t item) {
    if (capture_count_ == max_pattern_captures) raise_error(lua_, "too many captures");
    const bool is_position = pattern_at(item) == ')';
    captures_[capture_count_++] = {at, {}, is_position};
    const End end = match_nested(at, is_position ? item + 1 : item);
    if (!end) --capture_count_;
    return end;
}

PatternMatcher::End PatternMatcher::close_capture(std::size_t at, std::size_t item) {
    int index = capture_count_ - 1;
    while (index >= 0 && (captures_[index].end || captures_[index].is_position)) --index;
    if (index < 0) raise_error(lua_, "invalid pattern capture");
    captures_[index].end = at;
    const End end = match_nested(at, item);
    if (!end) captures_[index].end.reset();
    return end;
}

/// The item is known to take the character at `at`.
PatternMatcher::End PatternMatcher::match_repeated(std::size_t at, std::size_t item, std::size_t quantifier) {
    const char kind = pattern_[quantifier];
    if (kind == '-') {
        for (;; ++at) {
            if (const End end = match_nested(at, quantifier + 1)) return end;
            if (!item_takes(at, item, quantifier)) return {};
        }
    }
    std::size_t furthest = at + 1;
    while (kind != '?' && item_takes(furthest, item, quantifier)) ++furthest;
    for (const std::size_t nearest = kind == '+' ? at + 1 : at;; --furthest) {
        if (const End end = match_nested(furthest, quantifier + 1)) return end;
        if (furthest == nearest) return {};
    }
}

/// `%bxy`, `%f[set]` or `%1`. It moves `item` past them.
PatternMatcher::End PatternMatcher::match_escape(std::size_t at, std::size_t& item) {
    const char kind = pattern_[item + 1];
    const std::size_t operand = item += 2;
    if (kind == 'b') {
        item += 2;
        if (item > pattern_.size()) raise_error(lua_, "malformed pattern (missing arguments to '%b')");
        return match_balanced(at, pattern_[operand], pattern_[operand + 1]);
    }
    if (kind != 'f') return match_captured(at, kind - '1');
    if (pattern_at(operand) != '[') raise_error(lua_, "missing '[' after '%f' in pattern");
    item = end_of_item(operand);
    const char before = at > 0 ? subject_[at - 1] : '\0';
    const char after = at < subject_.size() ? subject_[at] : '\0';
    return !set_holds(before, operand, item) && set_holds(after, operand, item) ? End(at) : End();
}

PatternMatcher::End PatternMatcher::match_balanced(std::size_t at, char open, char close) {
    if (at == subject_.size() || subject_[at] != open) return {};
    for (int unclosed = 1; ++at < subject_.size();) {
        spend(lua_, 1);
        if (subject_[at] == close) {
            if (--unclosed == 0) return at + 1;
        } else if (subject_[at] == open) {
            ++unclosed;
        }
    }
    return {};
}

PatternMatcher::End PatternMatcher::match_captured(std::size_t at, int index) {
    const bool exists = index >= 0 && index < capture_count_;
    if (exists && captures_[index].is_position) return {};
    if (!exists || !captures_[index].end) raise_error(lua_, "invalid capture index in pattern");
    const Capture& earlier = captures_[index];
    const std::string_view text = subject_.substr(earlier.start, *earlier.end - earlier.start);
    spend(lua_, std::ssize(text) / 64);
    return subject_.substr(at).starts_with(text) ? End(at + text.size()) : End();
}

std::size_t PatternMatcher::end_of_item(std::size_t item) {
    if (pattern_[item] == '%') {
        if (item + 1 == pattern_.size()) raise_error(lua_, "malformed pattern (ends with '%')");
        return item + 2;
    }
    if (pattern_[item] != '[') return item + 1;
    std::size_t place = item + (pattern_at(item + 1) == '^' ? 2 : 1);
    // A set's first character may be `]`.
    do {
        if (place >= pattern_.size()) raise_error(lua_, "malformed pattern (missing ']')");
        place += pattern_[place] == '%' ? 2 : 1;
    } while (pattern_at(place) != ']');
    spend(lua_, static_cast<std::int64_t>(place - item) / 8);
    return place + 1;
}

bool PatternMatcher::item_takes(std::size_t at, std::size_t item, std::size_t end) {
    spend(lua_, 1);
    if (at == subject_.size()) return false;
    switch (pattern_[item]) {
        case '.': return true;
        case '%': return class_holds(pattern_[item + 1], subject_[at]);
        case '[': return set_holds(subject_[at], item, end);
        default: return pattern_[item] == subject_[at];
    }
}

bool PatternMatcher::set_holds(char letter, std::size_t item, std::size_t end) {
    spend(lua_, static_cast<std::int64_t>(end - item) / 4);
    const auto code = [](char of) { return static_cast<unsigned char>(of); };
    const bool negated = pattern_[item + 1] == '^';
    const std::size_t bracket = end - 1;
    bool found = false;
    for (std::size_t place = item + (negated ? 2 : 1); place < bracket && !found; ++place) {
        if (pattern_[place] == '%') {
            found = class_holds(pattern_[++place], letter);
        } else if (pattern_[place + 1] == '-' && place + 2 < bracket) {
            found = code(pattern_[place]) <= code(letter) && code(letter) <= code(pattern_[place + 2]);
            place += 2;
        } else {
            found = pattern_[place] == letter;
        }
    }
    return found != negated;
}

}  // namespace rubble
