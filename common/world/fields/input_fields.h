#pragma once

#include <algorithm>
#include <array>

#include "common/world/fields/field.h"
#include "common/world/input.h"
#include "common/world/limits.h"

namespace rubble {

// A row hashes, records, clamps and compares its control, gives it a key in scenarios, and shows it to the
// rules. Recordings number the rows: add to the end only. The wire packs an input by hand, in
// client_messages.cpp.
// clang-format off
inline constexpr auto input_fields = [] {
    using enum Predict;
    using field_use::internal, field_use::rules;
    constexpr FieldRange direction{-1, 1};
    constexpr FieldRange place{-max_coordinate_px, max_coordinate_px};
    return std::to_array<ViewField<Input>>({
        {"move", RUBBLE_MEMBER(move), Unit::count, hold, rules, direction},
        {"jump", RUBBLE_MEMBER(jump), Unit::flag},
        {"fire", RUBBLE_MEMBER(fire), Unit::flag},
        {"carve", RUBBLE_MEMBER(carve), Unit::flag},
        {"aim", RUBBLE_MEMBER(aim), Unit::aim},
        {"weapon", RUBBLE_MEMBER(weapon), Unit::weapon},
        {"target_x", RUBBLE_MEMBER(target.x), Unit::px, hold, rules, place},
        {"target_y", RUBBLE_MEMBER(target.y), Unit::px, hold, rules, place},
        {"climb", RUBBLE_MEMBER(climb), Unit::count, hold, rules, direction},
        {"lag", RUBBLE_MEMBER(lag), Unit::count, hold, internal, {0, UINT8_MAX}},
    });
}();
// clang-format on

/// An input as the server will see it: with each control in its range.
inline Input normalised(Input input) {
    for (const ViewField<Input>& field : input_fields)
        field.set(input, std::clamp(field.get(input), field.range.least, field.range.most));
    return input;
}

}  // namespace rubble
