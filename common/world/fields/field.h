#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "common/world/settings.h"

// A field is one whole number of an entity's view. Hashes, codecs, checks, JSON, `diff`, interpolation and
// the rules' readers all walk the tables of them in kinds.cpp.
namespace rubble {

/// What one step of a field is. The wire holds these numbers.
enum class Unit : std::uint8_t {
    count,
    flag,
    /// An entity's id, or 0 for none.
    entity,
    /// A place in the list of weapons.
    weapon,
    px,
    subpixel,
    px_per_s,
    subpixel_per_s,
    subpixel_per_tick,
    angle_step,
    angle_step_per_s,
    aim,
};

/// What the packed codec expects of a field. The wire holds these numbers.
enum class Predict : std::uint8_t {
    /// It seldom changes.
    hold,
    /// It often changes, by no rule.
    restless,
    /// It goes on at the rate that it had.
    linear,
    /// In most matches it never changes.
    rare,
};

/// Where a field appears, besides the hashes, the codecs and `diff`.
namespace field_use {
inline constexpr std::uint8_t internal = 0;
inline constexpr std::uint8_t json = 1;
inline constexpr std::uint8_t rules = 2;
inline constexpr std::uint8_t shown = json | rules;
/// A client draws it between two snapshots.
inline constexpr std::uint8_t blended = 4;
}  // namespace field_use

struct FieldRange {
    std::int32_t least = INT32_MIN;
    std::int32_t most = INT32_MAX;
};

template <typename Entity>
struct ViewField {
    std::string_view name;
    std::int32_t (*get)(const Entity&);
    void (*set)(Entity&, std::int32_t);
    Unit unit = Unit::count;
    Predict predict = Predict::hold;
    std::uint8_t uses = field_use::shown;
    /// A decoder refuses any other value.
    FieldRange range;
    /// Where it is set, users see the field only on the entities that it accepts.
    bool (*applies_to)(const Entity&) = nullptr;
};

/// A field in the units that users know: pixels, seconds, degrees and names. The first stands for none.
using FieldValue = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

FieldValue user_value(Unit unit, std::int32_t steps, const Settings& settings);

/// `fraction` of the way, and for a direction the short way round.
std::int32_t blend_steps(Unit unit, std::int32_t from, std::int32_t to, double fraction);

/// The same direction, within half a turn of 0.
int wrap_steps(int angle, int turn);

}  // namespace rubble

/// Spells a member once, as both the getter and the setter of a ViewField.
#define RUBBLE_MEMBER(member)                                                                     \
    [](const auto& entity) { return static_cast<std::int32_t>(entity.member); },                  \
        [](auto& entity, std::int32_t steps) {                                                    \
            entity.member = static_cast<std::remove_reference_t<decltype(entity.member)>>(steps); \
        }
