#pragma once

#include <functional>
#include <string>

#include "common/core/time.h"

namespace rubble {

/// Called now and then during a long replay.
using ReplayProgress = std::function<void(Tick done, Tick total)>;

/// Gives `show` a line such as "50%, tick 600 of 1200, about 3 s left" whenever `interval` has passed, so a
/// short replay gives none.
ReplayProgress progress_reports(std::function<void(const std::string&)> show,
                                Duration interval = std::chrono::seconds(2),
                                std::function<Instant()> clock = Instant::clock::now);

}  // namespace rubble
