#pragma once

#include <vector>

#include "common/recording/command_codec.h"
#include "common/recording/tables.h"
#include "common/world/edit.h"
#include "schema/recording_generated.h"

// What a segment of format 1 has in place of tables and records. Readers throw InputError.
namespace rubble::v1 {

Tables tables();

/// Its fields follow its kind with no length between them.
Command read_command(CommandReader& reader, VarintReader& numbers);

std::vector<Edit> edits_of(const fb::recording::Frame& frame);
std::vector<Edit> edits_since_ground(const fb::recording::Views& views);

}  // namespace rubble::v1
