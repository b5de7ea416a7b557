#pragma once

#include "common/world/event.h"
#include "server/script/script_value.h"
#include "server/sim/rules/context.h"
#include "server/sim/rules/sensors.h"
#include "server/sim/weapons/ray.h"

// The tables that a script is given. Their fields are public: add, and never change or remove.
namespace rubble {

/// With the fields of the character that they control.
ScriptRecord player_record(const ReadingContext& context, const Player& player);
ScriptRecord character_record(const ReadingContext& context, const Character& character, ScriptValue name);
ScriptRecord input_record(const ReadingContext& context, const Input& input);
ScriptRecord prop_record(const ReadingContext& context, const Prop& prop);
ScriptRecord seesaw_record(const ReadingContext& context, const Seesaw& seesaw);
ScriptRecord projectile_record(const ReadingContext& context, const Projectile& shot);
ScriptRecord joint_record(const ReadingContext& context, const JointView& joint);
ScriptRecord zone_record(const Zone& zone);
ScriptRecord zone_record(const ZoneView& zone, const std::string& name);
/// `entity` is the prop that it became, or 0.
ScriptRecord object_record(const LevelObject& object, EntityId entity);
ScriptRecord level_record(const Level& level);
ScriptRecord round_record(const ReadingContext& context);

ScriptRecord ray_record(const ReadingContext& context, Vec2 from, Vec2 to, const RayHit& hit);
/// For a hit or a death.
ScriptRecord harm_record(const Event& event, EntityId subject);
ScriptRecord coming_hit_record(const ReadingContext& context, const ComingHit& hit);
ScriptRecord visit_record(const Level& level, const ZoneVisit& visit);

/// The name or the id of what is touched.
ScriptValue touched_target(const Touch& touch);

/// A whole number is an integer, so that it prints without a point.
ScriptValue script_value_of(const PublishedValue& value);

/// These are nil for empty text and for no body.
ScriptValue text_or_nil(const std::string& text);
ScriptValue id_or_nil(EntityId id);

}  // namespace rubble
