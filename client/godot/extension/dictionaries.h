#pragma once

#include "variant.h"

// The library's structs as dictionaries, whose keys are their fields' names.
namespace rubble::godot {

Variant dictionary_of(const RubbleStatus& from);
Variant dictionary_of(const RubbleMatch& from);
Variant dictionary_of(const RubblePlayer& from);
Variant dictionary_of(const RubbleCharacter& from);
Variant dictionary_of(const RubbleBody& from);
Variant dictionary_of(const RubbleJoint& from);
Variant dictionary_of(const RubbleZone& from);
Variant dictionary_of(const RubbleAddedZone& from);
Variant dictionary_of(const RubbleProjectile& from);
Variant dictionary_of(const RubbleWeapon& from);
Variant dictionary_of(const RubbleEvent& from);
/// With `value` in place of `kind`, `number` and `text`.
Variant dictionary_of(const RubbleValue& from);
Variant dictionary_of(const RubbleLayer& from);

}  // namespace rubble::godot
