#include "server/tools/state_path.h"

#include <charconv>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

using StateJson = nlohmann::ordered_json;

bool has_member_value(const StateJson& entry, const std::string& key, std::string_view value) {
    if (!entry.is_object() || !entry.contains(key)) return false;
    const StateJson& member = entry[key];
    return member.is_string() ? member.get_ref<const std::string&>() == value
                              : member == StateJson::parse(value, nullptr, false);
}

StateJson member_of(StateJson& object, const std::string& key) {
    if (object.contains(key)) return std::move(object[key]);
    std::vector<std::string_view> keys;
    for (auto member = object.begin(); member != object.end(); ++member) keys.emplace_back(member.key());
    throw InputError("there is no \"{}\"{}", printable(key), suggestion(key, keys));
}

StateJson entry_of(StateJson& list, const std::string& selector) {
    std::int64_t index = 0;
    const char* const end = selector.data() + selector.size();
    if (const auto read = std::from_chars(selector.data(), end, index);
        read.ptr == end && read.ec == std::errc()) {
        const auto size = std::ssize(list);
        if (index < -size || index >= size)
            throw InputError("there is no entry {} in a list of {}", index, size);
        return std::move(list[index < 0 ? size + index : index]);
    }
    if (const std::size_t equals = selector.find('='); equals != std::string::npos) {
        StateJson chosen = StateJson::array();
        for (StateJson& entry : list) {
            if (has_member_value(entry, selector.substr(0, equals), selector.substr(equals + 1))) {
                chosen.push_back(std::move(entry));
            }
        }
        return chosen;
    }
    for (StateJson& entry : list) {
        if (has_member_value(entry, "player", selector) || has_member_value(entry, "name", selector)) {
            return std::move(entry);
        }
    }
    throw InputError("nothing in the list is called \"{}\"", printable(selector));
}

}  // namespace

StatePath::StatePath(std::string_view text) {
    std::string_view rest = text;
    do {
        const bool in_brackets = rest.starts_with('[');
        const bool has_opener = in_brackets || (!steps_.empty() && rest.starts_with('.'));
        if (has_opener) rest.remove_prefix(1);
        const std::string_view step = rest.substr(0, rest.find_first_of(in_brackets ? "]" : ".[]"));
        if (step.empty() || (!has_opener && !steps_.empty()) || (in_brackets && step.size() == rest.size())) {
            throw InputError("\"{}\" is not a path such as terrain.solid_pixels or characters[0].y",
                             printable(text));
        }
        steps_.push_back({std::string(step), in_brackets});
        rest.remove_prefix(step.size() + (in_brackets ? 1 : 0));
    } while (!rest.empty());
}

StateJson StatePath::find_in(StateJson state) const {
    for (const Step& step : steps_) {
        const bool counts = !step.in_brackets && step.text == "length" && !state.contains(step.text);
        if (counts && (state.is_structured() || state.is_null())) {
            state = state.size();
        } else if (state.is_object()) {
            state = member_of(state, step.text);
        } else if (!state.is_array()) {
            throw InputError("a {} has no \"{}\"", state.type_name(), printable(step.text));
        } else {
            state = entry_of(state, step.text);
        }
    }
    return state;
}

}  // namespace rubble
