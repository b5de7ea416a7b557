#pragma once

#include "client/apps/presenter.h"
#include "client/apps/window.h"
#include "client/io/replay_player.h"

// What the keys and the mouse do, and the help that says so.
namespace rubble {

enum class Seat : std::uint8_t { player, spectator, viewer };

std::vector<TableRow> help_rows(Seat seat);

/// Overlays, zoom and, for those who do not play, where the camera goes.
void control_view(const Gestures& gestures, Seat seat, Presenter& presenter);

/// The character's next input, from this frame's keys and mouse and the last input, `held`.
Input control_character(const Gestures& gestures, Input held, const Source& source, const Camera& camera);

/// Pause, step, speed and scrubbing.
class TransportControls {
public:
    void apply(const Gestures& gestures, Vec2 screen, ReplayPlayer& replay);

private:
    bool scrubbing_ = false;
};

}  // namespace rubble
