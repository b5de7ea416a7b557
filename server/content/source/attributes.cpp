#include "server/content/source/attributes.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "common/core/text.h"
#include "common/world/limits.h"
#include "server/content/content_limits.h"

namespace rubble {
namespace {

std::optional<bool> parse_flag(std::string_view text) {
    const std::string word = lower_case(trimmed(text));
    if (word == "true" || parse_number(word) == 1.0) return true;
    if (word == "false" || parse_number(word) == 0.0) return false;
    return {};
}

}  // namespace

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest_shown = 80;
    return fmt::format("\"{}{}\"", printable(cut_to(text, longest_shown)),
                       text.size() > longest_shown ? "..." : "");
}

std::optional<double> parse_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return {};
    return value;
}

Origin Origin::of(std::string_view file_name) {
    return {std::make_shared<const std::string>(printable(file_name))};
}

std::string Origin::text() const {
    return fmt::format("{}{}{}{}", file ? *file : "", line > 0 ? fmt::format(":{}", line) : "",
                       subject.empty() ? "" : ": ", subject);
}

void add_warning(std::vector<std::string>& warnings, const Origin& place, std::string_view text) {
    if (warnings.size() < max_warnings) warnings.push_back(fmt::format("{}: {}", place.text(), text));
}

const Attributes::Entry* Attributes::find(std::string_view key) const {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    return found == entries_.end() ? nullptr : &*found;
}

void Attributes::append(Entry entry) {
    if (entries_.size() == max_keys) origin.fail("more than {} keys or properties in one place", max_keys);
    entries_.push_back(std::move(entry));
}

void Attributes::add(std::string_view key, std::string value, int line, std::string property) {
    std::string lower = lower_case(trimmed(key));
    if (has(lower)) {
        origin.at_line(line).fail("{} is given twice (letter case does not count); remove one",
                                  in_quotes(key));
    }
    append({std::move(lower), std::move(value), origin.file, line, std::move(property)});
}

void Attributes::overlay(const Attributes& stronger) {
    std::erase_if(entries_, [&](const Entry& entry) { return stronger.has(entry.key); });
    for (const Entry& entry : stronger.entries_) append(entry);
}

Attributes Attributes::only(std::string_view key) const {
    Attributes kept;
    kept.origin = origin;
    if (const Entry* entry = find(key)) kept.append(*entry);
    return kept;
}

Origin Attributes::origin_of(std::string_view key) const {
    const Entry* entry = find(key);
    return entry != nullptr ? Origin{entry->file, entry->line, origin.subject} : origin;
}

void Attributes::allow_only(std::span<const std::string_view> keys) const {
    for (const Entry& entry : entries_) {
        if (std::ranges::find(keys, entry.key) != keys.end()) continue;
        origin_of(entry.key).fail("unknown key {}{}", in_quotes(entry.key), suggestion(entry.key, keys));
    }
}

std::string_view Attributes::text(std::string_view key, std::optional<std::string_view> fallback) const {
    if (const Entry* entry = find(key)) return entry->value;
    if (!fallback) origin.fail("\"{}\" is missing", key);
    return *fallback;
}

double Attributes::number(std::string_view key, double min, double max,
                          std::optional<double> fallback) const {
    if (fallback && !has(key)) return *fallback;
    const std::optional<double> value = parse_number(text(key));
    if (!value || *value < min || *value > max) {
        origin_of(key).fail("{} must be a number from {} to {}, not {}", key, min, max, in_quotes(text(key)));
    }
    return *value;
}

std::int64_t Attributes::wide(std::string_view key, std::int64_t min, std::int64_t max,
                              std::optional<std::int64_t> fallback) const {
    if (fallback && !has(key)) return *fallback;
    const std::optional<double> value = parse_number(text(key));
    if (!value || *value < static_cast<double>(min) || *value > static_cast<double>(max) ||
        *value != std::trunc(*value)) {
        origin_of(key).fail("{} must be a whole number from {} to {}, not {}", key, min, max,
                            in_quotes(text(key)));
    }
    return static_cast<std::int64_t>(*value);
}

float Attributes::coordinate(std::string_view key, std::optional<double> fallback) const {
    return static_cast<float>(number(key, -max_coordinate_px, max_coordinate_px, fallback));
}

bool Attributes::flag(std::string_view key, bool fallback) const {
    if (!has(key)) return fallback;
    if (const std::optional<bool> value = parse_flag(text(key))) return *value;
    origin_of(key).fail("{} must be true or false, not {}", key, in_quotes(text(key)));
}

std::optional<bool> Attributes::collision_flag() const {
    std::optional<bool> collides;
    for (const std::string_view key : collision_keys) {
        if (const std::optional<bool> value = parse_flag(text(key, "")))
            collides = collides == true || *value;
    }
    return collides;
}

std::optional<Color> Attributes::color(std::string_view key) const {
    const std::string_view digits = trimmed(text(key, ""));
    const auto color = parse_color(digits);
    if (!color && !digits.empty())
        origin_of(key).fail("{} must be a colour such as \"#7A5C3A\", not {}", key, in_quotes(text(key)));
    return color;
}

std::size_t Attributes::choice(std::string_view key, std::span<const std::string_view> choices,
                               std::optional<std::size_t> fallback) const {
    if (fallback && !has(key)) return *fallback;
    const auto found = std::ranges::find(choices, lower_case(trimmed(text(key))));
    if (found == choices.end()) {
        origin_of(key).fail("{} must be one of {}, not {}{}", printable(key), fmt::join(choices, ", "),
                            in_quotes(text(key)), suggestion(text(key), choices));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace rubble
