#include "server/sim/rules/documents.h"

#include <limits>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/world/event.h"

namespace rubble {
namespace {

using Document = nlohmann::json;

Document read_json_value(ScriptCall& call, std::string_view name, int depth);

Document read_json_fields(ScriptCall& call, std::string_view name, int depth) {
    Document object = Document::object();
    call.fields(name, [&](std::string_view key, ScriptCall& value) {
        value.spend(std::ssize(key) / 16);
        object[std::string(key)] = read_json_value(value, cut_to(key, 32), depth + 1);
    });
    return object;
}

Document read_json_value(ScriptCall& call, std::string_view name, int depth) {
    constexpr double largest = std::numeric_limits<double>::max();
    if (call.next_is_flag()) return call.flag(name);
    if (call.next_is_integer()) return call.integer(name);
    if (call.next_is_number()) return call.number(name, -largest, largest);
    if (call.next_is_text()) return std::string(call.text(name));
    if (!call.next_is_table()) call.refuse_next(name, "a number, a string, true, false or a table");
    if (depth == max_document_depth)
        throw InputError("tables are nested more than {} deep, or one holds itself", max_document_depth);
    if (!call.next_is_list()) return read_json_fields(call, name, depth);
    Document array = Document::array();
    call.list(name, [&](ScriptCall& item) { array.push_back(read_json_value(item, name, depth + 1)); });
    return array;
}

}  // namespace

ScriptValue script_value_of_json(const Document& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_string()) return json.get<std::string>();
    const bool is_vast = json.is_number_unsigned() && json.get<std::uint64_t>() > std::uint64_t{INT64_MAX};
    if (json.is_number_integer() && !is_vast) return json.get<std::int64_t>();
    if (json.is_number()) return json.get<double>();
    if (json.is_array()) {
        ScriptList list;
        for (const Document& item : json) list.push_back(script_value_of_json(item));
        return list;
    }
    if (!json.is_object()) return {};
    ScriptRecord record;
    for (const auto& [key, value] : json.get_ref<const Document::object_t&>())
        record.emplace_back(key, script_value_of_json(value));
    return record;
}

Document read_json_object(ScriptCall& call, std::string_view name) {
    return read_json_fields(call, name, 0);
}

std::string document_text(const Document& json) {
    std::string text = json.dump(-1, ' ', false, Document::error_handler_t::replace);
    if (text.size() > max_event_document_bytes)
        throw InputError("as JSON it has {} bytes, and at most {} are allowed", text.size(),
                         max_event_document_bytes);
    return text;
}

}  // namespace rubble
