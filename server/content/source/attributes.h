#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/error.h"
#include "common/core/image.h"
#include "common/core/text.h"
#include "common/protocol/level_check.h"

namespace rubble {

/// Users' text as a message shows it: in quotes, printable, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// A finite number as people type it: "30", "+30.0", "3e1".
std::optional<double> parse_number(std::string_view text);

/// Where something was written, for messages.
struct Origin {
    std::shared_ptr<const std::string> file;
    /// 0 where there are no lines.
    int line = 0;
    /// Such as `layer "Ground"`.
    std::string subject;

    static Origin of(std::string_view file_name);
    Origin at_line(int other_line) const { return {file, other_line, subject}; }
    /// `arena.tmx:12: layer "Ground"`
    std::string text() const;

    template <typename... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        throw InputError("{}: {}", text(), fmt::format(format, std::forward<Args>(args)...));
    }

    /// Runs code whose errors know no place, and gives them this one.
    template <typename Action>
    decltype(auto) blame(Action action) const {
        try {
            return action();
        } catch (const InputError& error) {
            fail("{}", error.what());
        }
    }
};

inline constexpr std::size_t max_warnings = 30;
/// Keeps only that many, as one mistake may be repeated many times.
void add_warning(std::vector<std::string>& warnings, const Origin& place, std::string_view text);

inline constexpr std::array<std::string_view, 3> collision_keys{"collides", "collidable", "solid"};

/// The keys and values of an XML element, a JSON object, a TOML table or a list of Tiled properties. Values
/// stay text until they are asked for, so that every format is converted and checked by the same code. Keys
/// are in lower case. A getter throws an InputError with the value's place; without a fallback, also when the
/// key is missing.
class Attributes {
public:
    struct Entry {
        std::string key;
        std::string value;
        std::shared_ptr<const std::string> file;
        int line = 0;
        /// The Tiled property that it is, or is a member of.
        std::string property;
    };

    Origin origin;

    /// Throws if the key is already there, in any letter case.
    void add(std::string_view key, std::string value, int line, std::string property = {});
    /// Takes every entry of `stronger`, in place of any that has the same key.
    void overlay(const Attributes& stronger);
    template <typename Predicate>
    void erase_if(Predicate predicate) {
        std::erase_if(entries_, predicate);
    }

    /// A copy that has just this key, if it is there.
    Attributes only(std::string_view key) const;

    std::span<const Entry> entries() const { return entries_; }
    bool has(std::string_view key) const { return find(key) != nullptr; }
    Origin origin_of(std::string_view key) const;
    /// Throws for any other key, and suggests the nearest.
    void allow_only(std::span<const std::string_view> keys) const;

    std::string_view text(std::string_view key, std::optional<std::string_view> fallback = {}) const;
    double number(std::string_view key, double min, double max, std::optional<double> fallback = {}) const;
    std::int64_t wide(std::string_view key, std::int64_t min, std::int64_t max,
                      std::optional<std::int64_t> fallback = {}) const;
    int whole(std::string_view key, int min, int max, std::optional<int> fallback = {}) const {
        return static_cast<int>(wide(key, min, max, fallback));
    }
    float real(std::string_view key, NumberRange range, float fallback) const {
        return static_cast<float>(number(key, range.low, range.high, fallback));
    }
    /// A position or a distance, within max_coordinate_px of 0.
    float coordinate(std::string_view key, std::optional<double> fallback = {}) const;
    bool flag(std::string_view key, bool fallback) const;
    /// #RGB, #RRGGBB or, as Tiled writes it, #AARRGGBB. An empty value is no colour.
    std::optional<Color> color(std::string_view key) const;
    /// Whether `collides`, `collidable` or `solid`, as other engines read them, says true or false.
    std::optional<bool> collision_flag() const;
    /// The value's place among `choices`, in any letter case.
    std::size_t choice(std::string_view key, std::span<const std::string_view> choices,
                       std::optional<std::size_t> fallback = {}) const;

private:
    const Entry* find(std::string_view key) const;
    void append(Entry entry);

    std::vector<Entry> entries_;
};

}  // namespace rubble
