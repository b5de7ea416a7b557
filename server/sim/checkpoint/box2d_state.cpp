// An exact copy of a Box2D 2.4.1 world. This file is compiled without access control.
//
// Box2D's results depend on more than its bodies: on the impulses that contacts and joints start from, on the
// order of its lists, and on the shape of the broad-phase tree and the numbers of its nodes, which decide the
// order in which new contacts are found. So bodies, fixtures, joints and contacts are made again oldest
// first, which gives every list its old order, and the tree is laid out node by node. Whatever Box2D works
// out anew in each step is left out: islands, the boxes of inner nodes and most of the
// solver's scratch.
//
// Box2D aborts on state that it could not have made, so loading checks all that its assertions rely on.
#include "server/sim/checkpoint/box2d_state.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "common/world/limits.h"
#include "server/sim/physics/physics.h"

namespace rubble {
namespace {

constexpr double farthest_m = 4.0 * max_coordinate_px / px_per_metre;
/// For speeds, forces, impulses and masses: far above any real one, and small enough to multiply.
constexpr double largest_quantity = 1e15;

/// Box2D's lists have the newest first.
template <typename Item>
std::vector<Item*> oldest_first(Item* newest) {
    std::vector<Item*> items;
    for (; newest != nullptr; newest = newest->GetNext()) items.push_back(newest);
    std::ranges::reverse(items);
    return items;
}

template <typename... Numbers>
void serialize_sizes(Archive& archive, const char* what, Numbers&... numbers) {
    (archive.between(numbers, 0, largest_quantity, what), ...);
}

/// As an entity's shapes are, and not the ground's.
bool is_convex_area(b2Shape::Type type) {
    return type == b2Shape::e_polygon || type == b2Shape::e_circle;
}

void serialize_box(Archive& archive, b2AABB& box) {
    archive.within(2 * farthest_m, "a fixture's box", box.lowerBound, box.upperBound);
    archive.require(box.IsValid(), "a fixture's box");
}

void serialize_shape(Archive& archive, b2PolygonShape& polygon) {
    archive.between(polygon.m_count, 3, b2_maxPolygonVertices, "a polygon's number of corners");
    archive.within(farthest_m, "a polygon's centre", polygon.m_centroid);
    for (int i = 0; i < polygon.m_count; ++i) {
        archive.within(farthest_m, "a polygon's corner", polygon.m_vertices[i]);
        archive.within(1.01, "a polygon's normal", polygon.m_normals[i]);
    }
    for (int i = 0; archive.is_loading() && i < polygon.m_count; ++i) {
        const b2Vec2 edge = polygon.m_vertices[(i + 1) % polygon.m_count] - polygon.m_vertices[i];
        archive.require(b2Cross(polygon.m_normals[i], edge) > 0.9F * edge.Length() + 1e-6F,
                        "a polygon's edge");
    }
}

void serialize_shape(Archive& archive, b2CircleShape& circle) {
    archive.within(farthest_m, "a circle's centre", circle.m_p);
    archive.between(circle.m_radius, b2_polygonRadius, farthest_m, "a circle's radius");
}

void serialize_shape(Archive& archive, b2EdgeShape& edge) {
    archive.within(farthest_m, "an edge", edge.m_vertex0, edge.m_vertex1, edge.m_vertex2, edge.m_vertex3);
    archive(edge.m_oneSided);
}

void serialize_shape(Archive& archive, b2ChainShape& chain) {
    chain.m_count = static_cast<int32>(archive.count(chain.m_count));
    archive.require(chain.m_count >= 2, "a chain's length");
    if (archive.is_loading())
        chain.m_vertices = static_cast<b2Vec2*>(b2Alloc(chain.m_count * sizeof(b2Vec2)));
    archive.within(farthest_m, "a chain's end", chain.m_prevVertex, chain.m_nextVertex);
    archive.raw(chain.m_vertices, chain.m_count * sizeof(b2Vec2));
    for (int i = 1; archive.is_loading() && i < chain.m_count; ++i) {
        const b2Vec2 from = chain.m_vertices[i - 1];
        const b2Vec2 to = chain.m_vertices[i];
        archive.require(from.Length() < farthest_m && to.Length() < farthest_m &&
                            b2DistanceSquared(from, to) > b2_linearSlop * b2_linearSlop,
                        "a chain's point");
    }
}

template <typename Shape>
void serialize_shape_of(Archive& archive, b2Body& body, b2Fixture*& fixture) {
    if (!archive.is_loading()) return serialize_shape(archive, *static_cast<Shape*>(fixture->m_shape));
    Shape shape;
    serialize_shape(archive, shape);
    fixture = body.CreateFixture(&shape, 0);
}

/// The tree has no nodes yet while fixtures are loaded, so their leaves wait here.
struct Leaf {
    b2FixtureProxy* proxy;
    b2AABB fat_box;
};

void serialize_proxies(Archive& archive, b2Fixture& fixture, std::vector<Leaf>& leaves) {
    const b2DynamicTree& tree = fixture.m_body->m_world->m_contactManager.m_broadPhase.m_tree;
    const int32 count = fixture.m_shape->GetChildCount();
    bool is_in_tree = fixture.m_proxyCount > 0;
    archive(is_in_tree);
    for (int32 child = 0; child < count; ++child) {
        b2FixtureProxy& proxy = fixture.m_proxies[child];
        if (archive.is_loading()) {
            proxy.fixture = &fixture;
            proxy.childIndex = child;
        }
        if (!is_in_tree) continue;
        archive(proxy.proxyId);
        b2AABB fat_box{};
        if (is_convex_area(fixture.GetType())) {
            if (!archive.is_loading()) fat_box = tree.m_nodes[proxy.proxyId].aabb;
            serialize_box(archive, proxy.aabb);
            serialize_box(archive, fat_box);
        } else if (archive.is_loading()) {
            // The ground never moves, so its boxes are as they were made. That halves a checkpoint.
            const b2Vec2 margin(b2_aabbExtension, b2_aabbExtension);
            fixture.m_shape->ComputeAABB(&proxy.aabb, fixture.m_body->m_xf, child);
            fat_box = {proxy.aabb.lowerBound - margin, proxy.aabb.upperBound + margin};
        }
        if (archive.is_loading()) leaves.push_back({&proxy, fat_box});
    }
}

void serialize_fixture(Archive& archive, b2Body& body, b2Fixture*& fixture) {
    b2Shape::Type type = fixture != nullptr ? fixture->GetType() : b2Shape::e_polygon;
    archive.choice(type, b2Shape::e_chain, "a shape's type");
    const bool is_entity = body.m_userData.pointer != 0;
    archive.require(is_entity == is_convex_area(type), "a shape's type");
    switch (type) {
        case b2Shape::e_polygon: serialize_shape_of<b2PolygonShape>(archive, body, fixture); break;
        case b2Shape::e_circle: serialize_shape_of<b2CircleShape>(archive, body, fixture); break;
        case b2Shape::e_edge: serialize_shape_of<b2EdgeShape>(archive, body, fixture); break;
        case b2Shape::e_chain: serialize_shape_of<b2ChainShape>(archive, body, fixture); break;
        default: throw std::logic_error("a checkpoint cannot hold this kind of shape");
    }
    serialize_sizes(archive, "a fixture's material", fixture->m_density, fixture->m_friction,
                    fixture->m_restitution);
    b2Filter& filter = fixture->m_filter;
    archive(fixture->m_restitutionThreshold, filter.categoryBits, filter.maskBits, filter.groupIndex);
}

void serialize_mass(Archive& archive, float& mass, float& inverse) {
    serialize_sizes(archive, "a body's mass", mass);
    archive.require(mass == 0 || mass > 1 / largest_quantity, "a body's mass");
    if (archive.is_loading()) inverse = mass > 0 ? 1 / mass : 0;
}

void serialize_body(Archive& archive, b2Body& body, std::vector<Leaf>& leaves) {
    auto id = static_cast<std::uint32_t>(body.m_userData.pointer);
    archive(id);
    body.m_userData.pointer = id;
    archive.choice(body.m_type, b2_dynamicBody, "a body's type");
    archive.require(id != 0 || body.m_type == b2_staticBody, "a body's type");

    b2Sweep& sweep = body.m_sweep;
    archive.within(farthest_m, "a body's position", body.m_xf.p, sweep.localCenter, sweep.c);
    archive.within(1.01, "a body's rotation", body.m_xf.q.s, body.m_xf.q.c);
    archive.within(1e6, "a body's angle", sweep.a);
    archive.within(largest_quantity, "a body's motion", body.m_linearVelocity, body.m_angularVelocity,
                   body.m_force, body.m_torque, body.m_gravityScale);
    serialize_mass(archive, body.m_mass, body.m_invMass);
    serialize_mass(archive, body.m_I, body.m_invI);
    archive.require((body.m_mass > 0) == (body.m_type == b2_dynamicBody), "a body's mass");
    serialize_sizes(archive, "a body's damping", body.m_linearDamping, body.m_angularDamping,
                    body.m_sleepTime);

    // A body that is being loaded is disabled until it has its fixtures, so that they get no nodes in the
    // tree.
    std::uint16_t flags = body.m_flags & ~(b2Body::e_islandFlag | b2Body::e_toiFlag);
    archive(flags);
    std::vector<b2Fixture*> fixtures = oldest_first(body.m_fixtureList);
    archive.list(fixtures, SIZE_MAX, [&](b2Fixture*& fixture) {
        serialize_fixture(archive, body, fixture);
        if ((flags & b2Body::e_enabledFlag) != 0) serialize_proxies(archive, *fixture, leaves);
    });
    archive.require(id == 0 || !fixtures.empty(), "a body's number of fixtures");
    archive.require(body.m_type != b2_staticBody || (flags & b2Body::e_awakeFlag) == 0, "a body's flags");
    if (archive.is_loading()) body.m_flags = flags;
}

/// The nodes in use, each before its children, and then the free ones in the order in which they will be
/// used.
void save_tree(Archive& archive, const b2DynamicTree& tree) {
    archive.count(tree.m_nodeCapacity);
    std::vector<int32> waiting;
    if (tree.m_root != b2_nullNode) waiting.push_back(tree.m_root);
    while (!waiting.empty()) {
        int32 id = waiting.back();
        waiting.pop_back();
        archive(id);
        const b2TreeNode& node = tree.m_nodes[id];
        if (node.IsLeaf()) continue;
        waiting.push_back(node.child2);
        waiting.push_back(node.child1);
    }
    for (int32 last = 0, id = tree.m_freeList; id != b2_nullNode; last = id, id = tree.m_nodes[id].next) {
        int32 step = id - last;
        archive(step);
    }
}

void load_tree(Archive& archive, b2DynamicTree& tree, std::span<const Leaf> leaves) {
    const std::size_t capacity = archive.count(0, archive.bytes_left() / sizeof(int32));
    const std::size_t used = leaves.empty() ? 0 : 2 * leaves.size() - 1;
    archive.require(capacity > 0 && used <= capacity, "the tree's size");
    const b2TreeNode vacant{{{0, 0}, {0, 0}}, nullptr, {b2_nullNode}, b2_nullNode, b2_nullNode, -1, false};
    std::vector<b2TreeNode> nodes(capacity, vacant);
    std::vector<bool> is_listed(capacity);
    const auto node_at = [&](std::int64_t id) -> b2TreeNode& {
        archive.require(id >= 0 && std::cmp_less(id, capacity) && !is_listed[id], "a node of the tree");
        return nodes[id];
    };
    for (const Leaf& leaf : leaves) {
        b2TreeNode& node = node_at(leaf.proxy->proxyId);
        archive.require(node.userData == nullptr, "a leaf of the tree");
        node.userData = leaf.proxy;
        node.aabb = leaf.fat_box;
    }

    std::vector<int32> order(used);
    std::vector<int32> lacking_children;
    for (int32& id : order) {
        archive(id);
        b2TreeNode& node = node_at(id);
        is_listed[id] = true;
        archive.require(lacking_children.empty() == (&id == order.data()), "the tree's shape");
        if (!lacking_children.empty()) {
            node.parent = lacking_children.back();
            b2TreeNode& parent = nodes[node.parent];
            (parent.child1 == b2_nullNode ? parent.child1 : parent.child2) = id;
            if (parent.child2 == id) lacking_children.pop_back();
        }
        if (node.userData == nullptr) lacking_children.push_back(id);
    }
    archive.require(lacking_children.empty(), "the tree's shape");
    for (std::size_t i = used; i-- > 0;) {
        b2TreeNode& node = nodes[order[i]];
        node.height = node.IsLeaf() ? 0 : 1 + std::max(nodes[node.child1].height, nodes[node.child2].height);
        if (!node.IsLeaf()) node.aabb.Combine(nodes[node.child1].aabb, nodes[node.child2].aabb);
    }

    int32 first_free = b2_nullNode;
    int32* link = &first_free;
    std::int64_t id = 0;
    for (std::size_t i = used; i < capacity; ++i) {
        int32 step = 0;
        archive(step);
        b2TreeNode& node = node_at(id += step);
        is_listed[id] = true;
        *std::exchange(link, &node.next) = static_cast<int32>(id);
    }

    b2Free(tree.m_nodes);
    tree.m_nodes = static_cast<b2TreeNode*>(b2Alloc(static_cast<int32>(capacity * sizeof(b2TreeNode))));
    std::ranges::copy(nodes, tree.m_nodes);
    tree.m_nodeCapacity = static_cast<int32>(capacity);
    tree.m_nodeCount = static_cast<int32>(used);
    tree.m_root = order.empty() ? b2_nullNode : order[0];
    tree.m_freeList = first_free;
    for (const Leaf& leaf : leaves) ++leaf.proxy->fixture->m_proxyCount;
}

template <typename Joint>
void serialize_limited_motor(Archive& archive, Joint& joint, float& lower, float& upper, float& strength) {
    archive(joint.m_enableLimit, joint.m_enableMotor);
    archive.within(largest_quantity, "a joint's state", joint.m_referenceAngle, joint.m_impulse,
                   joint.m_motorImpulse, joint.m_lowerImpulse, joint.m_upperImpulse, joint.m_motorSpeed,
                   lower, upper);
    serialize_sizes(archive, "a motor's force", strength);
    archive.require(lower <= upper, "a joint's limit");
}

void serialize_members(Archive& archive, b2RevoluteJoint& hinge) {
    serialize_limited_motor(archive, hinge, hinge.m_lowerAngle, hinge.m_upperAngle, hinge.m_maxMotorTorque);
}

// The reaction of a slider or a rope is read along axes of its last solve, also while it sleeps.
void serialize_members(Archive& archive, b2PrismaticJoint& slider) {
    serialize_limited_motor(archive, slider, slider.m_lowerTranslation, slider.m_upperTranslation,
                            slider.m_maxMotorForce);
    archive.within(1.01, "a slider's axis", slider.m_localXAxisA, slider.m_localYAxisA, slider.m_axis,
                   slider.m_perp);
}

void serialize_members(Archive& archive, b2DistanceJoint& line) {
    serialize_sizes(archive, "a rope's length", line.m_stiffness, line.m_damping, line.m_length,
                    line.m_minLength, line.m_maxLength, line.m_currentLength);
    archive.within(largest_quantity, "a joint's state", line.m_impulse, line.m_lowerImpulse,
                   line.m_upperImpulse);
    archive.within(1.01, "a rope's direction", line.m_u);
}

void serialize_members(Archive& archive, b2WeldJoint& weld) {
    serialize_sizes(archive, "a weld's stiffness", weld.m_stiffness, weld.m_damping);
    archive.within(largest_quantity, "a joint's state", weld.m_referenceAngle, weld.m_impulse.x,
                   weld.m_impulse.y, weld.m_impulse.z);
}

template <typename Joint, typename Definition>
void serialize_joint_as(Archive& archive, b2Joint*& joint, b2Body* a, b2Body* b) {
    if (archive.is_loading()) {
        Definition definition;
        definition.bodyA = a;
        definition.bodyB = b;
        joint = a->GetWorld()->CreateJoint(&definition);
    }
    auto& typed = *static_cast<Joint*>(joint);
    archive(typed.m_collideConnected);
    archive.within(farthest_m, "a joint's anchor", typed.m_localAnchorA, typed.m_localAnchorB);
    serialize_members(archive, typed);
}

void serialize_manifold(Archive& archive, b2Manifold& manifold) {
    archive.between(manifold.pointCount, 0, b2_maxManifoldPoints, "a contact's number of points");
    if (manifold.pointCount == 0) return;
    archive.choice(manifold.type, b2Manifold::e_faceB, "a contact's type");
    archive.within(1.01, "a contact's normal", manifold.localNormal);
    archive.within(farthest_m, "a contact's point", manifold.localPoint);
    for (b2ManifoldPoint& point : std::span(manifold.points, manifold.pointCount)) {
        archive.within(farthest_m, "a contact's point", point.localPoint);
        serialize_sizes(archive, "a contact's impulse", point.normalImpulse);
        archive.within(largest_quantity, "a contact's impulse", point.tangentImpulse);
        archive(point.id.key);
    }
}

template <typename Link>
void push_front(Link*& first, Link& link, Link* Link::*previous, Link* Link::*next) {
    link.*previous = nullptr;
    link.*next = first;
    if (first != nullptr) first->*previous = &link;
    first = &link;
}

/// Unlike Box2D's AddPair, this keeps a contact that the next step will filter out, and wake its bodies for.
b2Contact* add_contact(Archive& archive, b2ContactManager& manager, const b2FixtureProxy& a,
                       const b2FixtureProxy& b) {
    b2Body& body_a = *a.fixture->m_body;
    b2Body& body_b = *b.fixture->m_body;
    archive.require(&body_a != &body_b && is_convex_area(b.fixture->GetType()) &&
                        (is_round(*b.fixture) || !is_round(*a.fixture)) &&
                        (body_a.m_type == b2_dynamicBody || body_b.m_type == b2_dynamicBody),
                    "a contact's pair of bodies");
    b2Contact* contact =
        b2Contact::Create(a.fixture, a.childIndex, b.fixture, b.childIndex, manager.m_allocator);
    push_front(manager.m_contactList, *contact, &b2Contact::m_prev, &b2Contact::m_next);
    contact->m_nodeA = {&body_b, contact, nullptr, nullptr};
    contact->m_nodeB = {&body_a, contact, nullptr, nullptr};
    push_front(body_a.m_contactList, contact->m_nodeA, &b2ContactEdge::prev, &b2ContactEdge::next);
    push_front(body_b.m_contactList, contact->m_nodeB, &b2ContactEdge::prev, &b2ContactEdge::next);
    ++manager.m_contactCount;
    return contact;
}

}  // namespace

Box2dState::Box2dState(Archive& archive, b2World& physics)
    : archive_(archive),
      physics_(physics),
      bodies_(oldest_first(physics.m_bodyList)),
      joints_(oldest_first(physics.m_jointList)) {
    serialize_bodies();
    serialize_joints();
    serialize_contacts();
}

void Box2dState::serialize_bodies() {
    std::vector<Leaf> leaves;
    int32 index = 0;
    archive_.list(bodies_, SIZE_MAX, [&](b2Body*& body) {
        if (archive_.is_loading()) {
            b2BodyDef disabled;
            disabled.enabled = false;
            body = physics_.CreateBody(&disabled);
        }
        // Box2D sets this anew whenever it needs it, so it is free to hold the body's number here.
        body->m_islandIndex = index++;
        serialize_body(archive_, *body, leaves);
    });
    b2BroadPhase& broad_phase = physics_.m_contactManager.m_broadPhase;
    if (archive_.is_loading()) {
        load_tree(archive_, broad_phase.m_tree, leaves);
        broad_phase.m_proxyCount = static_cast<int32>(leaves.size());
    } else {
        save_tree(archive_, broad_phase.m_tree);
    }
}

b2Body* Box2dState::body_at(std::int32_t index) const {
    archive_.require(index >= 0 && index < std::ssize(bodies_) && bodies_[index] != nullptr,
                     "a body's number");
    return bodies_[index];
}

void Box2dState::serialize_joints() {
    int32 index = 0;
    archive_.list(joints_, max_joints + max_seesaws, [&](b2Joint*& joint) {
        b2JointType type = joint != nullptr ? joint->m_type : e_unknownJoint;
        int32 index_a = joint != nullptr ? joint->m_bodyA->m_islandIndex : 0;
        int32 index_b = joint != nullptr ? joint->m_bodyB->m_islandIndex : 0;
        archive_.choice(type, e_weldJoint, "a joint's type");
        archive_(index_a, index_b);
        archive_.require(index_a != index_b, "a joint's pair of bodies");
        b2Body* a = body_at(index_a);
        b2Body* b = body_at(index_b);
        if (type == e_revoluteJoint) {
            serialize_joint_as<b2RevoluteJoint, b2RevoluteJointDef>(archive_, joint, a, b);
        } else if (type == e_prismaticJoint) {
            serialize_joint_as<b2PrismaticJoint, b2PrismaticJointDef>(archive_, joint, a, b);
        } else if (type == e_distanceJoint) {
            serialize_joint_as<b2DistanceJoint, b2DistanceJointDef>(archive_, joint, a, b);
        } else if (type == e_weldJoint) {
            serialize_joint_as<b2WeldJoint, b2WeldJointDef>(archive_, joint, a, b);
        } else {
            archive_.require(false, "a joint's type");
            throw std::logic_error("a checkpoint cannot hold this kind of joint");
        }
        // Box2D has no use for this member.
        joint->m_index = index++;
    });
}

void Box2dState::serialize_contacts() {
    std::vector<b2Fixture*> fixtures;
    for (b2Body* body : bodies_) {
        if (!body->IsEnabled()) continue;
        for (b2Fixture* fixture = body->m_fixtureList; fixture != nullptr; fixture = fixture->m_next) {
            // Nothing else has a use for this member.
            fixture->m_userData.pointer = fixtures.size();
            fixtures.push_back(fixture);
        }
    }
    const auto serialize_part = [&](b2FixtureProxy*& part) {
        auto number = static_cast<int32>(part != nullptr ? part->fixture->m_userData.pointer : 0);
        int32 child = part != nullptr ? part->childIndex : 0;
        archive_.between(number, 0, static_cast<double>(fixtures.size()) - 1, "a contact's fixture");
        archive_.between(child, 0, fixtures[number]->m_shape->GetChildCount() - 1, "a contact's edge");
        part = &fixtures[number]->m_proxies[child];
    };

    b2ContactManager& manager = physics_.m_contactManager;
    std::vector<b2Contact*> contacts = oldest_first(manager.m_contactList);
    archive_.list(contacts, SIZE_MAX, [&](b2Contact*& contact) {
        b2FixtureProxy* a = contact != nullptr ? &contact->m_fixtureA->m_proxies[contact->m_indexA] : nullptr;
        b2FixtureProxy* b = contact != nullptr ? &contact->m_fixtureB->m_proxies[contact->m_indexB] : nullptr;
        serialize_part(a);
        serialize_part(b);
        if (archive_.is_loading()) contact = add_contact(archive_, manager, *a, *b);
        std::uint8_t flags = contact->m_flags & (b2Contact::e_enabledFlag | b2Contact::e_filterFlag);
        archive_(flags, contact->m_restitutionThreshold);
        serialize_sizes(archive_, "a contact's material", contact->m_friction, contact->m_restitution);
        serialize_manifold(archive_, contact->m_manifold);
        if (archive_.is_loading()) {
            contact->m_flags = (flags & ~b2Contact::e_touchingFlag) |
                               (contact->m_manifold.pointCount > 0 ? b2Contact::e_touchingFlag : 0);
        }
    });
}

void Box2dState::serialize(b2Body*& body) {
    int32 index = body != nullptr ? body->m_islandIndex : -1;
    archive_(index);
    if (!archive_.is_loading() || index == -1) return;
    body = body_at(index);
    bodies_[index] = nullptr;
}

void Box2dState::serialize(b2Joint*& joint) {
    int32 index = joint != nullptr ? joint->m_index : -1;
    archive_.between(index, -1, static_cast<double>(joints_.size()) - 1, "a joint's number");
    if (!archive_.is_loading() || index == -1) return;
    joint = std::exchange(joints_[index], nullptr);
    archive_.require(joint != nullptr, "a joint's number");
}

bool Box2dState::is_all_claimed() const {
    return std::ranges::none_of(
               bodies_, [](b2Body* body) { return body != nullptr && body->m_userData.pointer != 0; }) &&
           std::ranges::all_of(joints_, [](const b2Joint* joint) { return joint == nullptr; });
}

}  // namespace rubble
