#pragma once

#include "server/script/script_value.h"
#include "server/sim/entities/event_log.h"
#include "server/sim/rules/context.h"

// What the rules are told of explosions, carves, broken tiles and collapses. The tables' fields are public:
// add, and never change or remove.
namespace rubble {

ScriptRecord explosion_record(const Event& event, const EventDetails& details);
ScriptRecord carve_record(const Level& level, const Event& event, const EventDetails& details);
ScriptRecord broken_tile_record(const Level& level, EntityId piece, const EventDetails& details);
ScriptRecord strain_record(const Event& event);
ScriptRecord collapse_record(const Event& event, EntityId piece);

}  // namespace rubble
