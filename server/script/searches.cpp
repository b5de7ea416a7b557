#include "server/script/searches.h"

#include <algorithm>

#include "server/script/machine.h"
#include "server/script/pattern.h"

namespace rubble {
namespace {

bool remove_anchor(std::string_view& pattern) {
    const bool anchored = pattern.starts_with('^');
    if (anchored) pattern.remove_prefix(1);
    return anchored;
}

/// Goes through the matches in a subject, from left to right.
struct MatchWalk {
    MatchWalk(lua_State* state, std::string_view text, std::string_view pattern, bool is_anchored)
        : lua(state), subject(text), matcher(state, text, pattern), anchored(is_anchored) {}

    /// A match may not end where the one before it did, or an empty one would be found for ever.
    bool find_from(std::size_t from) {
        for (start = from; start <= subject.size(); ++start) {
            spend(lua, 1);
            const std::optional<std::size_t> found = matcher.match_at(start);
            if (found && found != end) {
                end = found;
                return true;
            }
            if (anchored) break;
        }
        return false;
    }

    std::string_view whole() const { return subject.substr(start, *end - start); }

    /// A pattern with no captures has the whole match as its first.
    void push_capture(int index) const {
        if (index == 0 && matcher.capture_count() == 0) return push_text(lua, whole());
        if (index >= matcher.capture_count()) raise_error(lua, "invalid capture index in replacement string");
        const PatternMatcher::Capture& capture = matcher.capture(index);
        if (capture.is_position) return lua_pushinteger(lua, static_cast<lua_Integer>(capture.start) + 1);
        if (!capture.end) raise_error(lua, "unfinished capture");
        push_text(lua, subject.substr(capture.start, *capture.end - capture.start));
    }

    int push_captures(int at_least) const {
        const int count = std::max(matcher.capture_count(), at_least);
        luaL_checkstack(lua, count, "too many captures");
        for (int index = 0; index < count; ++index) push_capture(index);
        return count;
    }

    lua_State* lua;
    std::string_view subject;
    PatternMatcher matcher;
    bool anchored;
    std::size_t start = 0;
    std::optional<std::size_t> end;
};

/// The third argument counts from 1, or from the end if it is negative.
std::size_t search_start(lua_State* lua, std::string_view subject) {
    const lua_Integer place = luaL_optinteger(lua, 3, 1);
    if (place > 0) return static_cast<std::size_t>(place - 1);
    return place == 0 ? 0 : static_cast<std::size_t>(std::max<lua_Integer>(std::ssize(subject) + place, 0));
}

int push_span(lua_State* lua, std::size_t start, std::size_t end) {
    lua_pushinteger(lua, static_cast<lua_Integer>(start) + 1);
    lua_pushinteger(lua, static_cast<lua_Integer>(end));
    return 2;
}

int push_no_match(lua_State* lua) {
    lua_pushnil(lua);
    return 1;
}

int find_plain(lua_State* lua, std::string_view subject, std::string_view text) {
    for (std::size_t at = search_start(lua, subject); at + text.size() <= subject.size(); ++at) {
        spend(lua, 1 + std::ssize(text) / 256);
        if (subject.substr(at).starts_with(text)) return push_span(lua, at, at + text.size());
    }
    return push_no_match(lua);
}

int find_first(lua_State* lua, bool gives_span) {
    const std::string_view subject = check_text(lua, 1);
    std::string_view pattern = check_text(lua, 2);
    const bool anchored = remove_anchor(pattern);
    MatchWalk walk(lua, subject, pattern, anchored);
    if (!walk.find_from(search_start(lua, subject))) return push_no_match(lua);
    if (!gives_span) return walk.push_captures(1);
    push_span(lua, walk.start, *walk.end);
    return 2 + walk.push_captures(0);
}

void append_replacement(lua_State* lua, std::string& out, std::string_view text) {
    spend(lua, 1 + std::ssize(text) / 32);
    // It stops growing once it is too long to become a string, which Lua will then say.
    if (out.size() <= max_script_string_bytes) out += text;
}

void append_template(const MatchWalk& walk, std::string& out) {
    lua_State* lua = walk.lua;
    for (std::string_view rest = check_text(lua, 3);;) {
        const std::size_t escape = rest.find('%');
        append_replacement(lua, out, rest.substr(0, escape));
        if (escape == std::string_view::npos) return;
        const char code = escape + 1 < rest.size() ? rest[escape + 1] : '\0';
        if (code == '%' || code == '0') {
            append_replacement(lua, out, code == '%' ? "%" : walk.whole());
        } else if (code >= '1' && code <= '9') {
            walk.push_capture(code - '1');
            append_replacement(lua, out, check_text(lua, -1));
            lua_pop(lua, 1);
        } else {
            raise_error(lua, "invalid use of '%' in replacement string");
        }
        rest.remove_prefix(escape + 2);
    }
}

/// From a function or a table. False or nil keeps the match.
void append_looked_up(const MatchWalk& walk, std::string& out) {
    lua_State* lua = walk.lua;
    if (lua_istable(lua, 3)) {
        walk.push_capture(0);
        lua_gettable(lua, 3);
    } else {
        lua_pushvalue(lua, 3);
        lua_call(lua, walk.push_captures(1), 1);
    }
    const bool keeps = lua_toboolean(lua, -1) == 0;
    if (!keeps && lua_isstring(lua, -1) == 0)
        raise_error(lua, std::string("invalid replacement value: a ") + luaL_typename(lua, -1));
    append_replacement(lua, out, keeps ? walk.whole() : check_text(lua, -1));
    lua_pop(lua, 1);
}

}  // namespace

int bounded_find(lua_State* lua) {
    const std::string_view pattern = check_text(lua, 2);
    const bool is_plain =
        lua_toboolean(lua, 4) != 0 || pattern.find_first_of("^$*+?.([%-") == std::string_view::npos;
    return is_plain ? find_plain(lua, check_text(lua, 1), pattern) : find_first(lua, true);
}

int bounded_match(lua_State* lua) {
    return find_first(lua, false);
}

int next_gmatch(lua_State* lua) {
    MatchWalk walk(lua, check_text(lua, lua_upvalueindex(1)), check_text(lua, lua_upvalueindex(2)), false);
    const auto from = static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(3)));
    if (lua_toboolean(lua, lua_upvalueindex(4)) != 0) walk.end = from;
    if (!walk.find_from(from)) return 0;
    lua_pushinteger(lua, static_cast<lua_Integer>(*walk.end));
    lua_replace(lua, lua_upvalueindex(3));
    lua_pushboolean(lua, 1);
    lua_replace(lua, lua_upvalueindex(4));
    return walk.push_captures(1);
}

int bounded_gmatch(lua_State* lua) {
    const std::string_view subject = check_text(lua, 1);
    const std::size_t from = std::min(search_start(lua, subject), subject.size() + 1);
    check_text(lua, 2);
    lua_settop(lua, 2);
    lua_pushinteger(lua, static_cast<lua_Integer>(from));
    lua_pushboolean(lua, 0);
    lua_pushcclosure(lua, next_gmatch, 4);
    return 1;
}

int bounded_gsub(lua_State* lua) {
    const std::string_view subject = check_text(lua, 1);
    std::string_view pattern = check_text(lua, 2);
    const bool is_template = lua_isstring(lua, 3) != 0;
    luaL_argexpected(lua, is_template || lua_istable(lua, 3) || lua_isfunction(lua, 3), 3,
                     "string/function/table");
    const bool anchored = remove_anchor(pattern);
    const lua_Integer most = std::min(luaL_optinteger(lua, 4, LUA_MAXINTEGER), anchored ? 1 : LUA_MAXINTEGER);
    MatchWalk walk(lua, subject, pattern, anchored);
    std::string out;
    std::size_t done = 0;
    lua_Integer count = 0;
    for (; count < most && walk.find_from(done); ++count) {
        append_replacement(lua, out, subject.substr(done, walk.start - done));
        is_template ? append_template(walk, out) : append_looked_up(walk, out);
        done = *walk.end;
    }
    push_text(lua, out.append(subject.substr(done)));
    lua_pushinteger(lua, count);
    return 2;
}

}  // namespace rubble
