#pragma once

#include "common/world/command.h"

namespace rubble {

struct Stage;

/// A command that cannot apply does nothing. Changes to the ground wait for apply_pending().
void apply_command(Stage& stage, const Command& command);

/// Carries out the edits and explosions that were asked for during the step.
void apply_pending(Stage& stage);

}  // namespace rubble
