#pragma once

#include <string>
#include <vector>

#include "server/content/scenario.h"

namespace rubble {

/// Plays the start of a scenario at full speed, for up to `ticks`, with these players standing by. Returns
/// the errors in its rules that it does not expect, each with its traceback. Throws InputError if the match
/// cannot begin.
std::vector<std::string> try_rules(Scenario scenario, Tick ticks,
                                   const std::vector<std::string>& players = {});

}  // namespace rubble
