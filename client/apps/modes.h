#pragma once

#include "client/apps/options.h"

// What rubble-client can do. Each returns the exit status.
namespace rubble {

/// One player, bot or spectator on a server.
int play_match(const ClientCommand& command);

/// Many headless bots on a server.
int run_crowd(const ClientCommand& command);

/// A recording: in the window, exported, or just one tick of it.
int watch_recording(const ClientCommand& command);

}  // namespace rubble
