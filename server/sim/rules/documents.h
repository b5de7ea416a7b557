#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "server/script/script_call.h"
#include "server/script/script_value.h"

// Between JSON and a script's tables.
namespace rubble {

inline constexpr int max_document_depth = 16;

/// `null` is nil. The result's keys point into `json`.
ScriptValue script_value_of_json(const nlohmann::json& json);

/// The next argument, a table, as an object. Within it a list is an array, and so is an empty table.
nlohmann::json read_json_object(ScriptCall& call, std::string_view name);

/// On one line, with U+FFFD for what is not UTF-8. Throws InputError past max_event_document_bytes.
std::string document_text(const nlohmann::json& json);

}  // namespace rubble
