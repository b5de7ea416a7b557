#pragma once

#include "common/world/input.h"

// A press must count even if it is over before a tick has seen it, on the client or on the server.
namespace rubble {

/// `now`, with only the buttons that were not down `before`.
constexpr Input new_presses(const Input& before, Input now) {
    now.jump = now.jump && !before.jump;
    now.fire = now.fire && !before.fire;
    now.carve = now.carve && !before.carve;
    return now;
}

/// The aim, weapon and target go with a shot or a carve.
constexpr void add_presses(const Input& presses, Input& input) {
    input.jump = input.jump || presses.jump;
    if (presses.fire && !input.fire) {
        input.fire = true;
        input.aim = presses.aim;
        input.weapon = presses.weapon;
    }
    if (presses.carve && !input.carve) {
        input.carve = true;
        input.target = presses.target;
    }
}

}  // namespace rubble
