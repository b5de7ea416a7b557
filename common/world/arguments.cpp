#include "common/world/arguments.h"

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {

void check_command_name(std::string_view name) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789_-.";
    if (name.empty() || name.size() > max_command_name_bytes ||
        lower_case(name).find_first_not_of(allowed) != std::string::npos) {
        throw InputError("the name \"{}\" must have 1 to {} letters, digits, \"_\", \"-\" or \".\"",
                         printable(cut_to(name, 2 * max_command_name_bytes)), max_command_name_bytes);
    }
}

std::string canonical_arguments(std::string_view json) {
    using Json = nlohmann::json;
    const auto check_length = [](std::size_t bytes, std::size_t most) {
        if (bytes > most) throw InputError("the arguments are longer than {} bytes", max_arguments_bytes);
    };
    const auto check_depth = [](int depth, Json::parse_event_t event, const Json& /*value*/) {
        const bool opens =
            event == Json::parse_event_t::object_start || event == Json::parse_event_t::array_start;
        if (opens && depth >= max_arguments_depth)
            throw InputError("the arguments are nested more than {} deep", max_arguments_depth);
        return true;
    };
    if (trimmed(json).empty()) return "{}";
    // Indentation and escapes may take more room than the canonical form does.
    check_length(json.size(), 8 * max_arguments_bytes);
    const Json parsed = Json::parse(json, check_depth, false);
    if (!parsed.is_object())
        throw InputError("the arguments must be a JSON object, such as {{\"count\": 2}}");
    std::string canonical = parsed.dump();
    check_length(canonical.size(), max_arguments_bytes);
    return canonical;
}

}  // namespace rubble
