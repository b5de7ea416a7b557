#include "server/content/toml/toml_document.h"

#include <algorithm>

#include <fmt/format.h>

#include "common/core/text.h"
#include "server/content/content_limits.h"

namespace rubble {
namespace {

std::string points_text(std::string_view key, const toml::array& list, const Origin& place) {
    std::string points;
    for (const toml::node& item : list) {
        const toml::array* point = item.as_array();
        if (point == nullptr || point->size() != 2 || !point->front().is_number() ||
            !point->back().is_number())
            place.fail("{} must be a list of points, such as [[0, 0], [64, 0], [32, -20]]", key);
        points += fmt::format("{},{} ", value_text(key, point->front(), place),
                              value_text(key, point->back(), place));
    }
    return points;
}

void add_toml_members(Attributes& attributes, const toml::node& table, const std::string& prefix,
                      int lines_before, std::span<const std::string_view> structured) {
    for (const auto& [key, node] : members_of(table, attributes.origin)) {
        const std::string name = lower_case(prefix + std::string(key));
        const Origin place =
            attributes.origin.at_line(lines_before + static_cast<int>(node->source().begin.line));
        if (node->is_table() && std::ranges::find(structured, name) == structured.end()) {
            add_toml_members(attributes, *node, name + ".", lines_before, structured);
            continue;
        }
        std::string text;
        if (node->is_array() && (name == "polygon" || name == "polyline")) {
            text = points_text(name, *node->as_array(), place);
        } else if (std::ranges::find(structured, name) == structured.end()) {
            text = value_text(name, *node, place);
        }
        attributes.add(prefix + std::string(key), std::move(text), place.line);
    }
}

}  // namespace

toml::table parse_toml(TomlPiece piece, const Origin& file) {
    try {
        return toml::parse(piece.text);
    } catch (const toml::parse_error& error) {
        const bool is_escape = error.description().find("escape sequence") != std::string_view::npos ||
                               error.description().find("unicode scalar") != std::string_view::npos;
        file.at_line(piece.lines_before + static_cast<int>(error.source().begin.line))
            .fail("not valid TOML: {}{}", printable(error.description()),
                  is_escape ? "; part a path's folders with /, or put it in 'single quotes'" : "");
    }
}

Origin origin_of(const toml::node& node, const Origin& file, std::string subject) {
    return {file.file, static_cast<int>(node.source().begin.line), std::move(subject)};
}

std::vector<TomlMember> members_of(const toml::node& table, const Origin& place) {
    if (!table.is_table())
        place.fail("this must be a table: a heading in [brackets], with its keys below it");
    if (table.as_table()->size() > max_keys) place.fail("more than {} keys in one table", max_keys);
    std::vector<TomlMember> members;
    for (const auto& [key, node] : *table.as_table()) members.push_back({key.str(), &node});
    std::ranges::stable_sort(members, [](const TomlMember& a, const TomlMember& b) {
        return a.node->source().begin < b.node->source().begin;
    });
    return members;
}

const toml::node* member_of(const toml::node& table, std::string_view key, const Origin& place) {
    for (const TomlMember& member : members_of(table, place)) {
        if (lower_case(trimmed(member.key)) == key) return member.node;
    }
    return nullptr;
}

Attributes attributes_of(const toml::node& table, const Origin& place, int lines_before,
                         std::span<const std::string_view> structured) {
    Attributes attributes;
    attributes.origin = place;
    add_toml_members(attributes, table, "", lines_before, structured);
    return attributes;
}

std::string value_text(std::string_view key, const toml::node& value, const Origin& place) {
    if (const auto* text = value.as_string()) return text->get();
    if (const auto* number = value.as_integer()) return std::to_string(number->get());
    if (const auto* number = value.as_floating_point()) return fmt::to_string(number->get());
    if (const auto* flag = value.as_boolean()) return flag->get() ? "true" : "false";
    const std::string name = printable(cut_to(key, max_name_bytes));
    if (value.is_array()) place.fail("{} takes one value, not a list", name);
    if (value.is_table()) place.fail("{} takes one value, not a table", name);
    place.fail("{} cannot be a date or a time; put it in quotes", name);
}

}  // namespace rubble
