#pragma once

#include <optional>
#include <span>
#include <string>

#include "common/world/command.h"
#include "common/world/event.h"
#include "common/world/match_setup.h"
#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

/// One field that has two values, all as printable text in pixels, seconds and degrees.
struct Difference {
    std::string entity;
    std::string field;
    std::string first;
    std::string second;

    std::string place() const { return entity + " " + field; }
};

/// What can be seen of one tick.
struct SeenTick {
    const View& view;
    std::span<const Edit> edits;
    std::span<const Event> events;
};

/// The setup gives names to seesaws and props.
std::optional<Difference> first_difference(const MatchSetup& setup, const SeenTick& a, const SeenTick& b);
std::optional<Difference> first_difference(std::span<const Command> a, std::span<const Command> b);
std::optional<Difference> first_difference(const MatchSetup& a, const MatchSetup& b);

}  // namespace rubble
