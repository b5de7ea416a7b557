#include "server/sim/physics/joint_access.h"

#include <cstring>

#include <gtest/gtest.h>

#include "common/core/polygon.h"

namespace rubble {
namespace {

TEST(NewJoint, PullsWithNoForceWhateverItsMemoryHeld) {
    b2DistanceJointDef rope;
    b2PrismaticJointDef slider;
    for (b2JointDef* definition : std::initializer_list<b2JointDef*>{&rope, &slider}) {
        const std::unique_ptr<b2World> physics = make_physics(0);
        definition->bodyA = make_body(*physics, {.category = category::prop}, {box_polygon({}, {8, 8})});
        definition->bodyB = make_body(*physics, {.category = category::prop}, {box_polygon({}, {8, 8})});
        // Box2D gives the next joint the memory of the last. These bytes are not numbers.
        b2Joint* old = physics->CreateJoint(definition);
        physics->DestroyJoint(old);
        const std::size_t size = definition == &rope ? sizeof(b2DistanceJoint) : sizeof(b2PrismaticJoint);
        std::memset(reinterpret_cast<char*>(old) + sizeof(b2Joint), 0xFF, size - sizeof(b2Joint));

        const b2Joint* joint = create_joint(*physics, *definition);
        ASSERT_EQ(joint, old);
        EXPECT_EQ(joint->GetReactionForce(60).Length(), 0);
    }
}

}  // namespace
}  // namespace rubble
