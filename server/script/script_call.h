#pragma once

#include <cstdint>
#include <string_view>

struct lua_State;

namespace rubble {

/// A script's call to a function of the host. Each reader takes the next argument, so use one a statement,
/// and throws an InputError that says what `name` must be.
class ScriptCall {
public:
    explicit ScriptCall(lua_State* lua) : lua_(lua) {}

    double number(std::string_view name, double min, double max);
    int whole(std::string_view name, int min, int max);
    bool flag(std::string_view name);
    /// Valid until the call ends.
    std::string_view text(std::string_view name);
    /// Any value, as `tostring` gives it.
    std::string_view anything_as_text();

    /// Takes the next argument only if it is nil or missing.
    bool skips();
    bool has_more() const;
    bool next_is_number() const;
    bool next_is_flag() const;
    bool next_is_text() const;
    [[noreturn]] void refuse_next(std::string_view name, std::string_view expected) const;

    /// Pays for the work that the call causes. It does not return if the script's steps have run out.
    void spend(std::int64_t steps);

private:
    lua_State* lua_;
    int next_ = 1;
};

}  // namespace rubble
