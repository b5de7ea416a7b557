#pragma once

namespace rubble {

struct Stage;

/// Aims, fires and carves as each living character's input says, within its reach and rates.
void use_controls(Stage& stage);

}  // namespace rubble
