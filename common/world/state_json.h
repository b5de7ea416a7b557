#pragma once

#include <optional>
#include <span>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "common/world/event.h"
#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

/// What `--json` prints and expectations check.
struct StateReport {
    const Settings& settings;
    const World& world;
    const View& view;
    /// The tick's whole hash, where it is known.
    std::optional<std::uint64_t> hash;
    std::span<const Event> events;
    /// The player whose camera, labels and panels it gives, or empty for everyone's.
    std::string_view viewer{};
};

nlohmann::ordered_json state_json(const StateReport& report);

/// Its members `camera`, `labels` and `panels`.
nlohmann::ordered_json cues_json(const View& view, std::string_view viewer);

/// The whole state, as one line.
std::string state_text(const StateReport& report);

}  // namespace rubble
