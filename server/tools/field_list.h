#pragma once

#include <string>
#include <vector>

#include "common/world/command.h"
#include "common/world/event.h"
#include "common/world/fields/kinds.h"
#include "common/world/match_setup.h"
#include "common/world/view.h"
#include "common/world/world.h"

// Every field of a thing as printable text, in the units that users know.
namespace rubble {

struct NamedValue {
    std::string name;
    std::string value;
};

using FieldList = std::vector<NamedValue>;

FieldList list_fields(const FieldValues& values);
FieldList list_fields(const BurstView& burst);
FieldList list_fields(const Edit& edit);
FieldList list_fields(const Event& event);
FieldList list_fields(const Command& command);
/// The round, the published values, the attributes, the cues and the count of edits.
FieldList list_fields(const View& view);
FieldList list_fields(const MatchSetup& setup);

}  // namespace rubble
