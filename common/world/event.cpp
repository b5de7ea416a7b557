#include "common/world/event.h"

#include <array>

namespace rubble {

std::string_view name_of(EventType type) {
    constexpr std::array<std::string_view, static_cast<std::size_t>(last_event_type) + 1> names{
        "joined",      "left",       "spawned",      "fired",     "carved",        "filled",
        "tile_broken", "explosion",  "hit",          "death",     "out_of_bounds", "round_started",
        "round_ended", "message",    "script_error", "collapsed", "joint_broken",  "log",
        "report",      "next_level", "chat",         "menu",      "beam"};
    return type <= last_event_type ? names[static_cast<std::size_t>(type)] : "unknown";
}

}  // namespace rubble
