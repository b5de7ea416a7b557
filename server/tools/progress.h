#pragma once

#include <functional>
#include <iosfwd>
#include <string>

#include "common/core/time.h"

namespace rubble {

/// Called now and then during a long replay.
using ReplayProgress = std::function<void(Tick done, Tick total)>;

/// Writes a line to `log` whenever `interval` has passed, so a short replay writes none.
ReplayProgress progress_lines(std::string name, std::ostream& log,
                              Duration interval = std::chrono::seconds(2));

}  // namespace rubble
