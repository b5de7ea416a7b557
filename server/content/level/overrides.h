#pragma once

#include "common/world/settings.h"
#include "server/content/source/attributes.h"

namespace rubble {

/// The settings of a section ("debris" or "seesaw") that a single tile or seesaw may override.
std::vector<std::string_view> overridable_keys(std::string_view section);

/// "impulse" for "debris.impulse".
constexpr std::string_view short_key(std::string_view key) {
    return key.substr(key.find('.') + 1);
}

/// Those that `properties` give, as `debris.impulse` or just `impulse`. Any other property that starts with
/// the section's name and a dot is an error.
std::vector<Override> read_overrides(const Attributes& properties, std::string_view section);

/// `weaker`, with the values of `stronger` added or put in their place.
std::vector<Override> combined(std::vector<Override> weaker, const std::vector<Override>& stronger);

}  // namespace rubble
