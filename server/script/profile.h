#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

namespace rubble {

/// Where a script's steps went. A line has its own instructions, and the prices of the calls that it makes to
/// the library and the host.
struct ScriptProfile {
    /// A file's name, the first line of a function or 0 for the file itself, and a line in that function.
    using Place = std::tuple<std::string, int, int>;

    struct Line {
        std::int64_t steps = 0;
        /// As the file has them.
        std::string text;
        std::string function_text;
    };

    std::map<Place, Line, std::less<>> lines;
    std::int64_t ticks = 0;
    std::int64_t steps_in_this_tick = 0;
    std::int64_t most_steps_in_a_tick = 0;
};

/// A table for people: the functions, and the lines in each, from the dearest.
std::string profile_text(const ScriptProfile& profile);

}  // namespace rubble
