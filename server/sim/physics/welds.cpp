// A row of welded bodies is a cantilever, the worst case for an iterative solver: twelve crates would droop
// by a quarter of their length. But welds leave no freedom, so the exact answer is cheap.
//
// The welds are walked breadth first into a tree. If the tree grows from a static or kinematic body, that
// body's motion is the motion of all. Otherwise it is the one rigid motion that has the same momentum. Each
// body is given its share of it, and each weld is credited with the impulse that this took for all the bodies
// beyond it. So a weld's force is true, for `break_force`, and Box2D starts its next step from the answer. A
// weld that closes a loop is left to Box2D.
//
// Places are corrected likewise, but only by a little at a time, so that contacts can still push back.

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "server/sim/physics/corrections.h"
#include "server/sim/physics/joint_access.h"

namespace rubble {
namespace {

/// A node of the tree. Parents come before their children.
struct WeldedBody {
    b2Body* body = nullptr;
    /// To its parent; null for a root.
    b2WeldJoint* weld = nullptr;
    std::size_t parent = 0;
    /// Where its centre of mass belongs, and how it should move.
    b2Vec2 centre{0, 0};
    float angle = 0;
    b2Vec2 velocity{0, 0};
    float spin = 0;
    /// What it and its descendants have been given, about its centre.
    b2Vec2 impulse{0, 0};
    float angular_impulse = 0;
};

WeldedBody weld_root(b2Body& body) {
    return {.body = &body,
            .centre = body.GetWorldCenter(),
            .angle = body.GetAngle(),
            .velocity = body.GetLinearVelocity(),
            .spin = body.GetAngularVelocity()};
}

WeldedBody weld_child(const std::vector<WeldedBody>& tree, std::size_t parent, b2Joint& joint) {
    auto& weld = static_cast<b2WeldJoint&>(joint);
    const WeldedBody& above = tree[parent];
    const bool is_b = weld.GetBodyA() == above.body;
    b2Body* body = is_b ? weld.GetBodyB() : weld.GetBodyA();
    const b2Vec2 to_anchor =
        (is_b ? weld.GetLocalAnchorA() : weld.GetLocalAnchorB()) - above.body->GetLocalCenter();
    const b2Vec2 from_anchor =
        body->GetLocalCenter() - (is_b ? weld.GetLocalAnchorB() : weld.GetLocalAnchorA());
    const float angle = above.angle + (is_b ? weld.GetReferenceAngle() : -weld.GetReferenceAngle());
    const b2Vec2 arm = b2Mul(b2Rot(above.angle), to_anchor) + b2Mul(b2Rot(angle), from_anchor);
    return {body,      &weld, parent, above.centre + arm, angle, above.velocity + b2Cross(above.spin, arm),
            above.spin};
}

/// Adds all the dynamic bodies that are welded to those in the tree, and have not been seen.
void grow_weld_tree(std::vector<WeldedBody>& tree, std::set<const b2Body*>& seen) {
    for (std::size_t i = 0; i < tree.size(); ++i) {
        for (b2JointEdge* edge = tree[i].body->GetJointList(); edge != nullptr; edge = edge->next) {
            if (is_weld(*edge->joint) && is_simulated(*edge->other) && seen.insert(edge->other).second)
                tree.push_back(weld_child(tree, i, *edge->joint));
        }
    }
}

/// Aims a tree with a dynamic root at the nearest rigid pose, and at the rigid motion of the same momentum.
void fit_free_tree(std::vector<WeldedBody>& tree) {
    // Sums are taken from here, since a level's coordinates may be large.
    const b2Vec2 origin = tree[0].centre;
    float mass = 0;
    b2Vec2 centre{0, 0};
    b2Vec2 rigid_centre{0, 0};
    b2Vec2 velocity{0, 0};
    for (const WeldedBody& node : tree) {
        mass += node.body->GetMass();
        centre += node.body->GetMass() * (node.body->GetWorldCenter() - origin);
        rigid_centre += node.body->GetMass() * (node.centre - origin);
        velocity += node.body->GetMass() * node.body->GetLinearVelocity();
    }
    centre = origin + (1 / mass) * centre;
    rigid_centre = origin + (1 / mass) * rigid_centre;
    velocity *= 1 / mass;

    float inertia = 0;
    float angular_momentum = 0;
    float twist = 0;
    for (const WeldedBody& node : tree) {
        const b2Body& body = *node.body;
        const b2Vec2 arm = body.GetWorldCenter() - centre;
        const float own = central_inertia(body);
        inertia += own + body.GetMass() * arm.LengthSquared();
        angular_momentum += own * body.GetAngularVelocity() +
                            body.GetMass() * b2Cross(arm, body.GetLinearVelocity() - velocity);
        twist +=
            own * (body.GetAngle() - node.angle) + body.GetMass() * b2Cross(node.centre - rigid_centre, arm);
    }
    // One upright body keeps them all so.
    const auto upright =
        std::ranges::find_if(tree, [](const WeldedBody& node) { return node.body->IsFixedRotation(); });
    if (upright != tree.end()) angular_momentum = 0;
    const float turn = upright != tree.end() ? upright->body->GetAngle() - upright->angle : twist / inertia;
    const b2Rot rotation(turn);
    for (WeldedBody& node : tree) {
        node.centre = centre + b2Mul(rotation, node.centre - rigid_centre);
        node.angle += turn;
        node.spin = angular_momentum / inertia;
        node.velocity = velocity + b2Cross(node.spin, node.body->GetWorldCenter() - centre);
    }
}

void correct_weld_velocities(std::vector<WeldedBody>& tree) {
    for (auto node = tree.rbegin(); node != tree.rend(); ++node) {
        b2Body& body = *node->body;
        // Setting a velocity would keep the body from ever sleeping.
        const b2Vec2 impulse = body.GetMass() * (node->velocity - body.GetLinearVelocity());
        const float angular_impulse = central_inertia(body) * (node->spin - body.GetAngularVelocity());
        body.ApplyLinearImpulseToCenter(impulse, false);
        body.ApplyAngularImpulse(angular_impulse, false);
        if (node->weld == nullptr) continue;

        node->impulse += impulse;
        node->angular_impulse += angular_impulse;
        const auto about = [&](b2Vec2 point) {
            return node->angular_impulse + b2Cross(body.GetWorldCenter() - point, node->impulse);
        };
        const float side = node->weld->GetBodyB() == &body ? 1 : -1;
        add_weld_impulse(*node->weld, side * node->impulse, side * about(node->weld->GetAnchorB()));
        WeldedBody& parent = tree[node->parent];
        parent.impulse += node->impulse;
        parent.angular_impulse += about(parent.body->GetWorldCenter());
    }
}

void correct_weld_places(const std::vector<WeldedBody>& tree) {
    constexpr float least_px = 0.02F;
    constexpr float most_px = 0.5F;
    // An angle counts at an arm of a metre.
    float error_px = 0;
    for (const WeldedBody& node : tree) {
        const float error = (node.centre - node.body->GetWorldCenter()).Length() +
                            std::abs(node.angle - node.body->GetAngle());
        error_px = std::max(error_px, error * px_per_metre);
    }
    if (error_px < least_px) return;
    const float share = std::min(1.0F, most_px / error_px);
    for (const WeldedBody& node : tree) {
        b2Body& body = *node.body;
        if (is_dynamic(body))
            nudge(body, share * (node.centre - body.GetWorldCenter()),
                  share * (node.angle - body.GetAngle()));
    }
}

}  // namespace

void stiffen_welds(std::span<b2Joint* const> awake_joints) {
    std::vector<b2Joint*> welds;
    std::ranges::copy_if(awake_joints, std::back_inserter(welds),
                         [](b2Joint* joint) { return is_weld(*joint); });

    // The fixed roots grow together, so that a beam between two walls hangs from both.
    std::set<const b2Body*> seen;
    std::vector<WeldedBody> tree;
    for (b2Joint* weld : welds) {
        for (b2Body* body : {weld->GetBodyA(), weld->GetBodyB()}) {
            if (!is_dynamic(*body) && body->IsEnabled() && seen.insert(body).second)
                tree.push_back(weld_root(*body));
        }
    }
    grow_weld_tree(tree, seen);
    correct_weld_velocities(tree);
    correct_weld_places(tree);

    for (b2Joint* weld : welds) {
        if (!is_simulated(*weld->GetBodyA()) || !seen.insert(weld->GetBodyA()).second) continue;
        tree = {weld_root(*weld->GetBodyA())};
        grow_weld_tree(tree, seen);
        // Box2D solves a lone weld exactly.
        if (tree.size() <= 2) continue;
        fit_free_tree(tree);
        correct_weld_velocities(tree);
        correct_weld_places(tree);
    }
}

}  // namespace rubble
