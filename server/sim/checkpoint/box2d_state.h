#pragma once

#include <vector>

#include <box2d/box2d.h>

#include "common/core/archive.h"

namespace rubble {

/// Saves or loads a b2World so exactly that it goes on to the same bits, and then the pointers into it.
class Box2dState {
public:
    /// A world that is loaded must be new, and stays fit to destroy if this throws.
    Box2dState(Archive& archive, b2World& physics);

    /// Each may be null. One that is loaded is given out only once.
    void serialize(b2Body*& body);
    void serialize(b2Joint*& joint);

    /// After loading: whether every body that has an entity's id, and every joint, has been given out.
    bool is_all_claimed() const;

private:
    void serialize_bodies();
    void serialize_joints();
    void serialize_contacts();
    b2Body* body_at(std::int32_t index) const;

    Archive& archive_;
    b2World& physics_;
    /// Oldest first. While loading, those that have been given out are null.
    std::vector<b2Body*> bodies_;
    std::vector<b2Joint*> joints_;
};

}  // namespace rubble
