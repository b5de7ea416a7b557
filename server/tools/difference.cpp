#include "server/tools/difference.h"

#include <algorithm>

#include <fmt/core.h>

#include "common/core/text.h"
#include "server/tools/field_list.h"

namespace rubble {
namespace {

std::string value_or_absent(const FieldList& fields, const std::string& name) {
    const auto found = std::ranges::find(fields, name, &NamedValue::name);
    return found == fields.end() ? "absent" : found->value;
}

std::optional<Difference> compare_fields(const std::string& entity, const FieldList& a, const FieldList& b) {
    for (const FieldList* fields : {&a, &b}) {
        for (const NamedValue& field : *fields) {
            Difference both{entity, field.name, value_or_absent(a, field.name),
                            value_or_absent(b, field.name)};
            if (both.first != both.second) return both;
        }
    }
    return std::nullopt;
}

/// `name` is given an item and its index.
template <typename Items, typename Name, typename List>
std::optional<Difference> compare_lists(const Items& a, const Items& b, Name name, List list) {
    const auto fields_at = [&](const Items& items, std::size_t index) {
        return index < items.size() ? list(items[index]) : FieldList();
    };
    for (std::size_t index = 0; index < std::max(a.size(), b.size()); ++index) {
        // Text is slow to make, so it is made only of items that are not plainly equal.
        if (index < a.size() && index < b.size() && a[index] == b[index]) continue;
        const std::string entity = name(index < a.size() ? a[index] : b[index], index);
        if (auto difference = compare_fields(entity, fields_at(a, index), fields_at(b, index)))
            return difference;
    }
    return std::nullopt;
}

template <typename Items, typename Name>
std::optional<Difference> compare_lists(const Items& a, const Items& b, Name name) {
    return compare_lists(a, b, name, [](const auto& item) { return list_fields(item); });
}

auto numbered(std::string_view noun) {
    return [noun](const auto& /*item*/, std::size_t index) { return fmt::format("{} {}", noun, index); };
}

std::string entity_label(std::string_view noun, const std::string& name, std::size_t index) {
    return name.empty() ? fmt::format("{} {}", noun, index) : fmt::format("{} \"{}\"", noun, printable(name));
}

template <typename Definition>
std::string defined_name(const std::vector<Definition>& definitions, std::size_t index) {
    return index < definitions.size() ? definitions[index].name : "";
}

template <typename Entity>
std::string given_name(const Entity& entity, std::size_t index, const Level& level) {
    if constexpr (std::is_same_v<Entity, CharacterView>) return entity.name;
    if constexpr (std::is_same_v<Entity, SeesawView>) return defined_name(level.seesaws, index);
    if constexpr (std::is_same_v<Entity, PropView>) return defined_name(level.props, entity.definition);
    if constexpr (std::is_same_v<Entity, JointView>) return defined_name(level.joints, entity.definition);
    return "";
}

template <typename Entity>
std::optional<Difference> compare_entities(const Kind<Entity>& kind, const MatchSetup& setup, const View& a,
                                           const View& b) {
    const auto label = [&](const Entity& entity, std::size_t index) {
        return entity_label(kind.noun, given_name(entity, index, *setup.level), index);
    };
    return compare_lists(a.*kind.list, b.*kind.list, label, [&](const Entity& entity) {
        FieldValues values = field_values(entity, field_use::internal, setup.settings);
        constexpr bool is_character = std::is_same_v<Entity, CharacterView>;
        if constexpr (is_character) values.emplace(values.begin(), "player", entity.name);
        if (!is_numbered_by_place<Entity>)
            values.emplace_back(is_character ? "slot" : "id", std::int64_t{number_of(entity, 0)});
        return list_fields(values);
    });
}

}  // namespace

std::optional<Difference> first_difference(const MatchSetup& setup, const SeenTick& a, const SeenTick& b) {
    std::optional<Difference> first = compare_lists(a.edits, b.edits, numbered("edit"));
    for_each_kind([&](const auto& kind) {
        if (!first) first = compare_entities(kind, setup, a.view, b.view);
    });
    if (first) return first;
    if (auto found = compare_lists(a.view.bursts, b.view.bursts, numbered("debris of tile"))) return found;
    if (auto found = compare_lists(a.events, b.events, numbered("event"))) return found;
    if (a.view.round == b.view.round && a.view.values == b.view.values &&
        a.view.attributes == b.view.attributes && a.view.cues == b.view.cues &&
        a.view.edit_count == b.view.edit_count) {
        return std::nullopt;
    }
    return compare_fields("match", list_fields(a.view), list_fields(b.view));
}

std::optional<Difference> first_difference(std::span<const Command> a, std::span<const Command> b) {
    return compare_lists(a, b, numbered("command"));
}

std::optional<Difference> first_difference(const MatchSetup& a, const MatchSetup& b) {
    return compare_fields("setup", list_fields(a), list_fields(b));
}

}  // namespace rubble
