#include "server/content/toml/toml_document.h"

#include <algorithm>

#include <fmt/format.h>

#include "common/core/text.h"
#include "server/content/content_limits.h"

namespace rubble {
namespace {

/// The place just past the string that starts at `at`.
std::size_t past_toml_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const bool is_long = text.substr(at, 3) == std::string(3, quote);
    const std::string_view closing = text.substr(at, is_long ? 3 : 1);
    for (at += closing.size(); at < text.size(); ++at) {
        if (quote == '"' && text[at] == '\\') {
            ++at;
        } else if (text.substr(at).starts_with(closing)) {
            return is_long ? text.find_first_not_of(quote, at) : at + 1;
        }
    }
    return at;
}

/// The parser takes a few hundred bytes a value and recurses for each part of a dotted key, without limit.
void check_toml_size(std::string_view text, const Origin& file) {
    std::size_t values = 0;
    int brackets = 0;
    int dots = 0;
    for (std::size_t at = 0; (at = text.find_first_of("\"'#[]{}.,=\n", at)) != std::string_view::npos;) {
        const char mark = text[at];
        if (mark == '"' || mark == '\'') {
            at = past_toml_string(text, at);
            continue;
        }
        if (mark == '[' || mark == '{') ++brackets;
        if (mark == ']' || mark == '}') --brackets;
        dots = mark == '.' ? dots + 1 : 0;
        // A table costs the parser far more than a value, and one dot is most often a decimal point.
        if (mark == ',' || mark == '=' || mark == '{' || (mark == '[' && text.substr(at, 2) != "[[") ||
            dots > 1)
            ++values;
        if (brackets > max_nesting || dots > max_nesting) {
            file.at_line(1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n')))
                .fail("nested more than {} deep", max_nesting);
        }
        if (values > max_scenario_values) file.fail("the file has more than {} values", max_scenario_values);
        at = mark == '#' ? text.find('\n', at) : at + 1;
    }
}

void add_toml_members(Attributes& attributes, const toml::node& table, const std::string& prefix) {
    for (const auto& [key, node] : members_of(table, attributes.origin)) {
        const std::string name = prefix + std::string(key);
        const Origin place = origin_of(*node, attributes.origin, attributes.origin.subject);
        if (node->is_table()) {
            add_toml_members(attributes, *node, name + ".");
        } else {
            attributes.add(name, value_text(*node, place), place.line);
        }
    }
}

}  // namespace

toml::table parse_toml(std::string_view text, const Origin& file) {
    check_toml_size(text, file);
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const bool is_escape = error.description().find("escape sequence") != std::string_view::npos ||
                               error.description().find("unicode scalar") != std::string_view::npos;
        file.at_line(static_cast<int>(error.source().begin.line))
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

Attributes attributes_of(const toml::node& table, const Origin& place) {
    Attributes attributes;
    attributes.origin = place;
    add_toml_members(attributes, table, "");
    return attributes;
}

std::string value_text(const toml::node& value, const Origin& place) {
    if (const auto* text = value.as_string()) return text->get();
    if (const auto* number = value.as_integer()) return std::to_string(number->get());
    if (const auto* number = value.as_floating_point()) return fmt::to_string(number->get());
    if (const auto* flag = value.as_boolean()) return flag->get() ? "true" : "false";
    if (!value.is_array()) place.fail("the value must be a number, true, false or text in quotes");
    std::string points;
    for (const toml::node& item : *value.as_array()) {
        const toml::array* point = item.as_array();
        if (point == nullptr || point->size() != 2 || !point->front().is_number() ||
            !point->back().is_number()) {
            place.fail("the only lists are of points, such as [[0, 0], [64, 0], [32, -20]]");
        }
        points += fmt::format("{},{} ", value_text(point->front(), place), value_text(point->back(), place));
    }
    return points;
}

}  // namespace rubble
