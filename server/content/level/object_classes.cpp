#include "server/content/level/object_classes.h"

#include <algorithm>
#include <string>

#include "common/core/text.h"
#include "server/content/level/overrides.h"

namespace rubble {

std::optional<ObjectClass> object_class(std::string_view name) {
    const auto* const found = std::ranges::find(object_class_names, name);
    if (found == object_class_names.end()) return {};
    return static_cast<ObjectClass>(found - object_class_names.begin());
}

std::vector<std::string_view> class_names_in(const Level& level) {
    std::vector<std::string_view> names(object_class_names.begin(), object_class_names.end());
    names.insert(names.end(), {"ladder", "water"});
    for (const EntityKind& kind : level.kinds) names.emplace_back(kind.name);
    return names;
}

std::vector<std::string_view> properties_of(ObjectClass kind) {
    std::vector<std::string_view> keys;
    switch (kind) {
        case ObjectClass::spawn: return {"team"};
        case ObjectClass::zone: return {"gravity_scale", "drag", "buoyancy", "climb", "draw"};
        case ObjectClass::anchor: return {};
        case ObjectClass::joint:
            return {"kind",      "break_force", "motor_speed", "motor_force", "length",
                    "stiffness", "damping",     "lower_limit", "upper_limit"};
        case ObjectClass::terrain: keys = {"strength", "loose"}; break;
        case ObjectClass::solid:
        case ObjectClass::platform: break;
        case ObjectClass::crate: keys = {"weight", "friction"}; break;
        case ObjectClass::enemy: keys = {"weight", "friction", "health"}; break;
        case ObjectClass::breakable:
            keys = overridable_keys("debris");
            keys.emplace_back("strength");
            break;
        case ObjectClass::seesaw:
            keys = overridable_keys("seesaw");
            keys.insert(keys.end(), {"mode", "pivot_x", "pivot_y", "path", "speed", "weight", "hits_ground"});
    }
    keys.insert(keys.end(), {"color", "material"});
    return keys;
}

bool has_shape_for(ObjectClass kind, const MapObject& object) {
    if (kind == ObjectClass::spawn || kind == ObjectClass::joint || !object.outline().empty()) return true;
    const bool is_ground = kind == ObjectClass::terrain || kind == ObjectClass::solid ||
                           kind == ObjectClass::breakable || kind == ObjectClass::platform;
    return is_ground && !object.line().empty();
}

bool names_a_start(std::string_view name) {
    constexpr auto starts = std::to_array<std::string_view>(
        {"player", "hero", "start", "spawn", "respawn", "playerstart", "playerspawn", "startplayer",
         "spawnplayer", "herostart", "herospawn", "infoplayerstart", "mainplayer", "playerentity"});
    std::string letters = lower_case(name);
    std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
    for (const std::string_view suffix : {"point", "position", "pos", "location"}) {
        if (letters.ends_with(suffix)) letters.resize(letters.size() - suffix.size());
    }
    return std::ranges::find(starts, letters) != starts.end();
}

}  // namespace rubble
