#pragma once

#include <functional>
#include <span>

#include "server/sim/physics/physics.h"

namespace rubble {

struct StepHooks {
    /// Called before a loose body can enter an area, to add the ground that is there.
    std::function<void(Rect)> prepare_ground;
    /// It is given the contacts that press on an awake body. It may move bodies and destroy joints.
    std::function<void(std::span<b2Contact* const>)> after_substep;
};

/// One tick. Forces last through all its sub-steps.
void step_physics(b2World& physics, int substeps, const StepHooks& hooks);

/// Finds what touches, and moves nothing.
void find_contacts(b2World& physics);

/// Whether it has been woken or given a velocity since the last step.
bool was_disturbed(const b2Body& body);

/// Unlike SetAwake(true), this is no disturbance. It is for what the simulation does to a body unasked, which
/// may go on for ever.
void wake_quietly(b2Body& body);

/// Unlike SetAwake(false), this also lets other bodies find it.
void put_to_sleep(b2Body& body);

}  // namespace rubble
