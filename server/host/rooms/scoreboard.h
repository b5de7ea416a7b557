#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/world/view.h"

namespace rubble {

using PublishedValues = std::map<std::string, PublishedValue>;

struct Standing {
    std::string player;
    int team = 0;
    int score = 0;
    int deaths = 0;
    /// Only those that are sent to all.
    PublishedValues attributes;
};

/// What anyone may know of how a match stands.
struct Scoreboard {
    /// The highest score first.
    std::vector<Standing> standings;
    PublishedValues values;
};

Scoreboard scoreboard_of(const View& view);

}  // namespace rubble
