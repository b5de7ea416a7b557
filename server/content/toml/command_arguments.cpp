#include <cmath>

#include <nlohmann/json.hpp>

#include "common/world/arguments.h"
#include "server/content/toml/scenario_parts.h"

namespace rubble {
namespace {

nlohmann::json json_of(const toml::node& value, const Origin& place) {
    if (const toml::table* table = value.as_table()) {
        nlohmann::json object = nlohmann::json::object();
        for (const auto& [key, member] : *table) object[std::string(key.str())] = json_of(member, place);
        return object;
    }
    if (const toml::array* items = value.as_array()) {
        nlohmann::json array = nlohmann::json::array();
        for (const toml::node& item : *items) array.push_back(json_of(item, place));
        return array;
    }
    if (const auto* flag = value.as_boolean()) return flag->get();
    if (const auto* whole = value.as_integer()) return whole->get();
    if (const auto* real = value.as_floating_point()) {
        if (!std::isfinite(real->get())) place.fail("the numbers in args must be finite");
        return real->get();
    }
    return value_text("a value in args", value, place);
}

}  // namespace

std::string read_arguments(const toml::node& args, const Origin& place) {
    if (!args.is_table() && !args.is_string()) place.fail("args must be a table, as in args = {{count = 2}}");
    const std::string json =
        args.is_string()
            ? args.as_string()->get()
            : json_of(args, place).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    return place.blame([&] { return canonical_arguments(json); });
}

}  // namespace rubble
