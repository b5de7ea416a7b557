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
};

nlohmann::ordered_json state_json(const StateReport& report);

/// The same, as one line.
std::string state_text(const StateReport& report);

}  // namespace rubble
