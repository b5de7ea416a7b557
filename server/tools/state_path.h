#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace rubble {

/// A place in the state's JSON, such as `characters[ann].y` or `events[type=hit].length`:
/// - `.key` or `[key]` is an object's member, and `.length` how many a list or an object has, or 0 of null;
/// - `[2]` is a list's entry, counted from 0, or from the end if it is negative;
/// - `[ann]` is the first entry whose `player` or `name` is that;
/// - `[key=value]` is the list of the entries that have that value.
class StatePath {
public:
    /// Throws InputError if it is not of that form.
    explicit StatePath(std::string_view text);

    /// Throws an InputError that says which step finds nothing.
    nlohmann::ordered_json find_in(nlohmann::ordered_json state) const;

    /// The member of the state that it starts with.
    const std::string& root() const { return steps_.front().text; }

private:
    struct Step {
        std::string text;
        bool in_brackets = false;
    };

    std::vector<Step> steps_;
};

}  // namespace rubble
