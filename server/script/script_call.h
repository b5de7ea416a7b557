#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

struct lua_State;

namespace rubble {

/// A script's call to a function of the host. Each reader takes the next argument, so use one a statement,
/// and throws an InputError that says what `name` must be.
class ScriptCall {
public:
    explicit ScriptCall(lua_State* lua, int first = 1) : lua_(lua), next_(first) {}

    double number(std::string_view name, double min, double max);
    int whole(std::string_view name, int min, int max);
    std::int64_t integer(std::string_view name);
    bool flag(std::string_view name);
    /// Valid until the call ends.
    std::string_view text(std::string_view name);
    /// Any value, as `tostring` gives it.
    std::string_view anything_as_text();
    /// The same, but with a table's contents. It stops soon after `text` has `max_bytes`.
    void append_anything(std::string& text, std::size_t max_bytes);
    /// Keeps a function among the script's variables, for Sandbox::call_kept().
    void keep_function(std::string_view name, std::int64_t key);
    void drop_function(std::int64_t key);

    /// These visit a table's contents, each as the one argument of a call, and ignore its metatable. A list
    /// has the keys 1 to n, in that order. Fields come in the order of `pairs`, with numeric keys as text.
    void list(std::string_view name, const std::function<void(ScriptCall& item)>& visit);
    void fields(std::string_view name,
                const std::function<void(std::string_view key, ScriptCall& value)>& visit);

    /// Takes the next argument only if it is nil or missing.
    bool skips();
    bool has_more() const;
    /// Throws if there are arguments that nothing has read.
    void finish() const;
    bool next_is_number() const;
    bool next_is_integer() const;
    bool next_is_flag() const;
    bool next_is_text() const;
    bool next_is_table() const;
    /// An empty table is one.
    bool next_is_list() const;
    [[noreturn]] void refuse_next(std::string_view name, std::string_view expected) const;

    /// Pays for the work that the call causes. It does not return if the script's steps have run out.
    void spend(std::int64_t steps);
    std::int64_t steps_left() const;

private:
    lua_State* lua_;
    int next_;
};

}  // namespace rubble
