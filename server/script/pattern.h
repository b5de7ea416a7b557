#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "server/script/script_limits.h"

struct lua_State;

namespace rubble {

/// Lua's patterns, matched at a price in steps. Lua's own matcher cannot be stopped, and can take years.
class PatternMatcher {
public:
    struct Capture {
        std::size_t start = 0;
        /// None while it is open, and for `()`.
        std::optional<std::size_t> end;
        bool is_position = false;
    };

    /// A leading `^` is for the caller to handle.
    PatternMatcher(lua_State* lua, std::string_view subject, std::string_view pattern)
        : lua_(lua), subject_(subject), pattern_(pattern) {}

    /// Where a match that starts at `start` ends. Raises an error for a malformed pattern.
    std::optional<std::size_t> match_at(std::size_t start);

    /// Of the last match.
    int capture_count() const { return capture_count_; }
    const Capture& capture(int index) const { return captures_[index]; }

private:
    using End = std::optional<std::size_t>;

    // Each takes a place in the subject and one in the pattern.
    End match_nested(std::size_t at, std::size_t item);
    End match_rest(std::size_t at, std::size_t item);
    End open_capture(std::size_t at, std::size_t item);
    End close_capture(std::size_t at, std::size_t item);
    End match_repeated(std::size_t at, std::size_t item, std::size_t quantifier);
    End match_escape(std::size_t at, std::size_t& item);
    End match_balanced(std::size_t at, char open, char close);
    End match_captured(std::size_t at, int index);

    std::size_t end_of_item(std::size_t item);
    bool item_takes(std::size_t at, std::size_t item, std::size_t end);
    bool set_holds(char letter, std::size_t item, std::size_t end);
    char pattern_at(std::size_t place) const { return place < pattern_.size() ? pattern_[place] : '\0'; }

    lua_State* lua_;
    std::string_view subject_;
    std::string_view pattern_;
    std::array<Capture, max_pattern_captures> captures_;
    int capture_count_ = 0;
    int depth_ = 0;
};

}  // namespace rubble
