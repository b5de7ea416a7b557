#include "common/world/event.h"

#include <array>

namespace rubble {

const EventKind& kind_of(EventType type) {
    using enum EventExtent;
    using namespace event_trait;
    // In the order of EventType. The columns are the name, extent, traits, and the keys of amount, text and
    // by.
    // clang-format off
    static constexpr auto kinds = std::to_array<EventKind>({
        {"joined", none},
        {"left", none},
        {"spawned", point},
        {"fired", point, effect, "", "weapon"},
        {"carved", disc, effect, "radius"},
        {"filled", disc, effect, "radius"},
        {"tile_broken", cell, effect, "", "layer"},
        {"explosion", disc, effect, "radius"},
        {"hit", body, 0, "hit_points", "name"},
        {"death", body, 0, "", "name"},
        {"out_of_bounds", point, 0, "", "name"},
        {"round_started", none, 0, "round"},
        {"round_ended", none, 0, "round", "winner"},
        {"message", none, addressed},
        {"script_error", none, addressed},
        {"collapsed", body, effect, "pixels"},
        {"joint_broken", path, 0, "", "name"},
        {"log", none, host_only},
        {"report", none, host_only | document, "", "data", "name"},
        {"next_level", none, host_only, "", "name"},
        {"chat", none},
        {"menu", none, addressed | document, "", "menu", "name"},
        {"beam", path, effect, "", "weapon"},
        {"sound", optional_point, effect | addressed, "volume", "text", "name"},
        {"effect", point, effect | addressed, "", "text", "name"},
        {"strained", body, effect, "pixels"},
        {"settled", body, effect, "pixels"},
    });
    // clang-format on
    static_assert(kinds.size() == static_cast<std::size_t>(last_event_type) + 1);
    static constexpr EventKind unknown{"unknown"};
    return type <= last_event_type ? kinds[static_cast<std::size_t>(type)] : unknown;
}

}  // namespace rubble
