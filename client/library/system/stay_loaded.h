#pragma once

namespace rubble {

/// Keeps this library's code in memory until the program ends, for a thread that may outlast every client.
void stay_loaded();

}  // namespace rubble
