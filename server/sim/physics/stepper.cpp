// One tick of a Box2D world. Box2D keeps the bodies and their contacts, works out manifolds and solves
// joints. Its own step is not used: that looks at every contact several times in each sub-step, asleep or
// not, and after each impact of a fast body at all of them again, which grows with the square.
//
// 1. The awake bodies are listed, with all that they touch or are jointed to. Each is given boxes that
//    cover its way through the whole tick, and new ones only if it leaves them (broad_phase.h).
// 2. Each pair of shapes whose boxes overlap is measured: it gets a manifold or else a gap (gaps.h). It is
//    measured again only once its bodies have moved enough to change that.
// 3. Each sub-step solves velocities, moves the bodies and pushes them apart (contact_solver.h). Then the
//    pairs that may have sunk into each other are swept, and held back to where they met. Their speeds are
//    left for the next sub-step, so a blow is always solved whole.
// 4. Islands that have been slow for half a second go to sleep.
//
// Nothing lasts from tick to tick but Box2D's own state. This file is compiled without access control.

#include "server/sim/physics/stepper.h"

#include <cmath>
#include <numeric>

#include "server/sim/physics/broad_phase.h"
#include "server/sim/physics/contact_solver.h"
#include "server/sim/physics/corrections.h"
#include "server/sim/physics/gaps.h"
#include "server/sim/physics/platforms.h"
#include "server/sim/physics/seams.h"

namespace rubble {
namespace {

constexpr int velocity_passes = 8;
constexpr int position_passes = 3;
constexpr int sweep_passes = 3;
constexpr float one_px = 1 / px_per_metre;
/// A manifold is kept until its bodies have moved this far against each other.
constexpr float manifold_tolerance = b2_linearSlop;

/// A body that is awake, or is near one that is.
struct Member {
    b2Body* body = nullptr;
    bool is_awake = false;
    /// Its place among the awake ones.
    int awake_index = 0;
    /// The ground has held it back in this sub-step.
    bool is_stopped = false;
    /// The last pass of sweeps that moved it.
    int swept_in = 0;
    /// How far a turn of a radian can move any of it, and how far any of it has moved in this sub-step.
    float reach = 0;
    float travel = 0;
    /// The places that its boxes allow for.
    b2AABB centres{{0, 0}, {0, 0}};
    float middle_angle = 0;
    float turn = 0;

    bool gives_way() const { return is_awake && is_dynamic(*body); }
    bool covers(const b2Position& place) const {
        return centres.Contains({place.c, place.c}) && std::abs(place.a - middle_angle) <= turn;
    }
};

/// Two shapes whose boxes overlap, as they were last measured.
struct NearPair {
    BodyPart first;
    BodyPart second;
    /// Null until they have come close.
    b2Contact* contact = nullptr;
    int a = 0;
    int b = 0;
    bool is_touching = false;
    /// Its place among the constraints, once it has pressed.
    int constraint = -1;
    Gap gap;
    b2Vec2 apart{0, 0};
    float angle_a = 0;
    float angle_b = 0;

    /// The least that its gap can now be, or nothing if it has hardly changed.
    std::optional<float> changed_gap(std::span<const b2Position> places) const {
        const b2Vec2 shift = places[b].c - places[a].c - apart;
        const float arcs =
            std::abs(places[a].a - angle_a) * first.reach + std::abs(places[b].a - angle_b) * second.reach;
        if (std::abs(shift.x) + std::abs(shift.y) + arcs < manifold_tolerance) return std::nullopt;
        return gap.width + b2Dot(gap.axis, shift) - arcs;
    }
};

b2Position place_of_body(const b2Body& body) {
    return {body.GetWorldCenter(), body.GetAngle()};
}

void set_place(b2Body& body, const b2Position& place) {
    body.m_xf = transform_at(body, place);
    body.m_sweep.c = place.c;
    body.m_sweep.a = place.a;
}

/// Gives each point of a new manifold the impulses of the same point in the old one.
void carry_impulses(const b2Manifold& before, b2Manifold& now) {
    const std::span old_points(before.points, before.pointCount);
    const std::span points(now.points, now.pointCount);
    bool has_match = false;
    for (b2ManifoldPoint& point : points) {
        const auto same = std::ranges::find_if(
            old_points, [&](const b2ManifoldPoint& old) { return old.id.key == point.id.key; });
        point.normalImpulse = same != old_points.end() ? same->normalImpulse : 0;
        point.tangentImpulse = same != old_points.end() ? same->tangentImpulse : 0;
        has_match = has_match || same != old_points.end();
    }
    if (has_match) return;
    // Two faces that lie flat take turns to give the normal. That renames the points, but the load is the
    // same.
    for (b2ManifoldPoint& point : points) {
        for (const b2ManifoldPoint& old : old_points) {
            point.normalImpulse += old.normalImpulse / static_cast<float>(points.size());
            point.tangentImpulse += old.tangentImpulse / static_cast<float>(points.size());
        }
    }
}

class Stepper {
public:
    Stepper(b2World& physics, int substeps, const StepHooks& hooks)
        : physics_(physics),
          manager_(physics.m_contactManager),
          broad_phase_(physics),
          hooks_(hooks),
          steps_left_(substeps),
          seconds_(step_seconds / static_cast<float>(substeps)) {}

    Stepper(const Stepper&) = delete;
    Stepper& operator=(const Stepper&) = delete;
    ~Stepper() {
        for (const Member& member : members_) member.body->m_flags &= ~b2Body::e_islandFlag;
    }

    void find_contacts() {
        for (b2Body* body = physics_.GetBodyList(); body != nullptr; body = body->GetNext()) {
            if (body->IsAwake() && body->IsEnabled()) wake(*body);
        }
        // About what a heap of rocks needs, so that neither list is copied as it grows.
        pairs_.reserve(16 * awake_.size());
        constraints_.reserve(4 * awake_.size());
        list_neighbours();
        manager_.m_broadPhase.m_moveCount = 0;
    }

    void run() {
        find_contacts();
        if (members_.empty()) return;
        calm_runaway_impulses();
        for (; steps_left_ > 0; --steps_left_) substep();
        for (const NearPair& pair : pairs_) {
            if (pair.contact != nullptr && !pair.is_touching && !is_close(pair))
                manager_.Destroy(pair.contact);
        }
        sleep_slow_islands();
    }

private:
    int number_of(b2Body& body) {
        if ((body.m_flags & b2Body::e_islandFlag) != 0) return body.m_islandIndex;
        body.m_flags |= b2Body::e_islandFlag;
        body.m_islandIndex = static_cast<int>(members_.size());
        members_.push_back({&body});
        bodies_.places.push_back(place_of_body(body));
        bodies_.velocities.push_back({body.m_linearVelocity, body.m_angularVelocity});
        bodies_.changed_in.push_back(0);
        return body.m_islandIndex;
    }

    void wake(b2Body& body) {
        const int number = number_of(body);
        if (members_[number].is_awake) return;
        members_[number].is_awake = true;
        body.m_flags |= b2Body::e_awakeFlag;
        members_[number].awake_index = static_cast<int>(awake_.size());
        awake_.push_back(number);
        members_[number].reach = broad_phase_.add(body);
        const float seconds = seconds_ * static_cast<float>(steps_left_);
        limit_speed(body, bodies_.velocities[number]);
        cover(number, seconds * bodies_.velocities[number].v, seconds * bodies_.velocities[number].w);
    }

    void wake_if_dynamic(b2Body& body) {
        if (is_dynamic(body) && body.IsEnabled()) wake(body);
    }

    void limit_speed(const b2Body& body, b2Velocity& velocity) const {
        if (!is_dynamic(body)) return;
        constexpr float top_speed = top_speed_px_per_s * one_px;
        if (velocity.v.LengthSquared() > top_speed * top_speed) velocity.v *= top_speed / velocity.v.Length();
        velocity.w = std::clamp(velocity.w, -b2_maxRotation / seconds_, b2_maxRotation / seconds_);
    }

    /// Gives a body boxes that hold it from where it is until it has gone this far, with some to spare.
    void cover(int number, b2Vec2 shift, float turn) {
        Member& member = members_[number];
        b2Body& body = *member.body;
        const float spare = one_px / 2 + (std::abs(shift.x) + std::abs(shift.y)) / 16;
        const b2AABB way{b2Min(shift, {0, 0}) - b2Vec2(spare, spare),
                         b2Max(shift, {0, 0}) + b2Vec2(spare, spare)};
        member.centres = {body.GetWorldCenter() + way.lowerBound, body.GetWorldCenter() + way.upperBound};
        member.middle_angle = body.GetAngle();
        member.turn = 1.25F * std::abs(turn) + 0.004F;

        const b2AABB whole = broad_phase_.cover(member.awake_index, way, member.turn);
        if (is_dynamic(body) && is_a(body, category::prop) && hooks_.prepare_ground)
            hooks_.prepare_ground(pixels_under(whole));
    }

    /// For a body that is to go from where Box2D has it to where the solver has it, and on at that rate.
    void keep_covered(int number) {
        const b2Position& to = bodies_.places[number];
        if (members_[number].covers(to)) return;
        const b2Position from = place_of_body(*members_[number].body);
        const auto steps = static_cast<float>(steps_left_);
        cover(number, steps * (to.c - from.c), steps * (to.a - from.a));
    }

    /// Lists the pairs of bodies that have new boxes, and so on for all that they wake.
    void list_neighbours() {
        do {
            for (; listed_ < awake_.size(); ++listed_) {
                b2Body& body = *members_[awake_[listed_]].body;
                for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr;)
                    list_contact(*std::exchange(edge, edge->next)->contact);
                for (b2JointEdge* edge = body.GetJointList(); edge != nullptr; edge = edge->next)
                    wake_if_dynamic(*edge->other);
            }
            for (const PartPair& parts : broad_phase_.find_pairs()) list_pair(parts, nullptr);
        } while (listed_ < awake_.size());
    }

    void list_contact(b2Contact& contact) {
        b2Body& a = *contact.m_fixtureA->m_body;
        b2Body& b = *contact.m_fixtureB->m_body;
        // A new joint may keep them from colliding.
        if ((contact.m_flags & b2Contact::e_filterFlag) != 0 && !a.ShouldCollide(&b)) {
            wake_if_dynamic(a);
            wake_if_dynamic(b);
            return manager_.Destroy(&contact);
        }
        if ((contact.m_flags & b2Contact::e_filterFlag) != 0) contact.m_flags &= ~b2Contact::e_filterFlag;
        if (const std::optional<PartPair> parts = broad_phase_.claim(contact)) list_pair(*parts, &contact);
    }

    void list_pair(const PartPair& parts, b2Contact* contact) {
        measure(pairs_.emplace_back(NearPair{
            parts.first, parts.second, contact, number_of(*parts.first.fixture().m_body),
            number_of(*parts.second.fixture().m_body), contact != nullptr && contact->IsTouching()}));
    }

    /// Whether a pair is to have a contact. A seesaw's loads are found by theirs, also when they bounce by a
    /// hair.
    bool is_close(const NearPair& pair) const {
        if (pair.gap.width <= 0 || pair.gap.width > 1.25F * one_px) return pair.gap.width <= 0;
        const b2Body& a = *members_[pair.a].body;
        const b2Body& b = *members_[pair.b].body;
        const auto is_simple = [](const b2Body& body) {
            return body.m_fixtureCount == 1 || is_a(body, category::seesaw);
        };
        return a.m_type != b2_staticBody && b.m_type != b2_staticBody && (is_simple(a) || is_simple(b));
    }

    b2Contact& contact_of(NearPair& pair) {
        if (pair.contact != nullptr) return *pair.contact;
        manager_.AddPair(pair.first.proxy, pair.second.proxy);
        return *(pair.contact = manager_.m_contactList);
    }

    /// Where Box2D has the bodies.
    void measure(NearPair& pair) {
        b2Body& a = *members_[pair.a].body;
        b2Body& b = *members_[pair.b].body;
        pair.apart = b.GetWorldCenter() - a.GetWorldCenter();
        pair.angle_a = a.GetAngle();
        pair.angle_b = b.GetAngle();
        const auto measure_gap = [&] {
            pair.gap = gap_between(*pair.first.proxy, a.GetTransform(), *pair.second.proxy, b.GetTransform());
        };
        const bool was_touching = pair.is_touching;
        if (!was_touching) {
            measure_gap();
            if (is_close(pair)) contact_of(pair);
            if (pair.gap.width > 0) return;
        }

        b2Contact& contact = contact_of(pair);
        const bool was_pressing = is_pressing(contact);
        const b2Manifold before = contact.m_manifold;
        evaluate_contact(contact, contact.m_manifold, a.GetTransform(), b.GetTransform());
        carry_impulses(before, contact.m_manifold);
        pair.is_touching = contact.m_manifold.pointCount > 0;
        contact.m_flags &= ~b2Contact::e_touchingFlag;
        b2WorldManifold touch;
        if (pair.is_touching) {
            contact.m_flags |= b2Contact::e_touchingFlag;
            contact.GetWorldManifold(&touch);
            pair.gap = {least_separation(touch, contact.m_manifold), touch.normal};
            contact.SetEnabled(!is_with_platform(contact) || platform_bears(contact, pair.gap, was_touching));
        } else if (was_touching) {
            measure_gap();
        }
        if (is_pressing(contact) || was_pressing) {
            wake_if_dynamic(a);
            wake_if_dynamic(b);
        }
        if (is_pressing(contact)) {
            constraint_of(pair).prepare(touch, place_of_body(a), place_of_body(b));
        } else if (pair.constraint >= 0) {
            constraints_[pair.constraint].release();
        }
    }

    ContactConstraint& constraint_of(NearPair& pair) {
        if (pair.constraint >= 0) return constraints_[pair.constraint];
        pair.constraint = static_cast<int>(constraints_.size());
        const b2Body& a = *members_[pair.a].body;
        const b2Body& b = *members_[pair.b].body;
        return constraints_.emplace_back(*pair.contact, pair.a, pair.b, InverseMass{a.m_invMass, a.m_invI},
                                         InverseMass{b.m_invMass, b.m_invI});
    }

    /// Where friction locks a wedged body, the impulses that are carried from step to step cancel out, and
    /// may grow without end. They must start from nothing before a float's rounding shows as speed.
    void calm_runaway_impulses() {
        constexpr float most_metres_per_s = 1e4F;
        const auto has_run_away = [](const ContactConstraint& one) { return one.jolt() > most_metres_per_s; };
        if (std::ranges::none_of(constraints_, has_run_away)) return;
        for (ContactConstraint& constraint : constraints_) constraint.forget_impulses();
    }

    void substep() {
        list_joints();
        solve_without_bursts();
        for (const int number : awake_) {
            b2Velocity& velocity = bodies_.velocities[number];
            limit_speed(*members_[number].body, velocity);
            bodies_.places[number].c += seconds_ * velocity.v;
            bodies_.places[number].a += seconds_ * velocity.w;
        }
        sweep_all(sweep_passes, false);
        solve_all_places();
        sweep_all(2, true);
        publish();
        correct();
        if (steps_left_ == 1) return;
        for (const int number : awake_) keep_covered(number);
        for (NearPair& pair : pairs_) {
            const std::optional<float> gap = pair.changed_gap(bodies_.places);
            if (gap && (*gap <= 0 || pair.is_touching)) measure(pair);
        }
        list_neighbours();
    }

    void list_joints() {
        joints_.clear();
        const auto gives_way = [&](const b2Body& body) {
            return (body.m_flags & b2Body::e_islandFlag) != 0 && members_[body.m_islandIndex].gives_way();
        };
        for (b2Joint* joint = physics_.GetJointList(); joint != nullptr; joint = joint->GetNext()) {
            if (!(gives_way(*joint->m_bodyA) || gives_way(*joint->m_bodyB)) || !joint->IsEnabled()) continue;
            number_of(*joint->m_bodyA);
            number_of(*joint->m_bodyB);
            joints_.push_back(joint);
        }
    }

    void accelerate() {
        for (const int number : awake_) {
            const b2Body& body = *members_[number].body;
            if (!is_dynamic(body)) continue;
            b2Velocity& velocity = bodies_.velocities[number];
            velocity.v +=
                seconds_ * (body.m_gravityScale * physics_.m_gravity + body.m_invMass * body.m_force);
            velocity.w += seconds_ * body.m_invI * body.m_torque;
            velocity.v *= 1 / (1 + seconds_ * body.m_linearDamping);
            velocity.w *= 1 / (1 + seconds_ * body.m_angularDamping);
        }
    }

    b2SolverData joint_data() {
        return {{seconds_, 1 / seconds_, 1, velocity_passes, position_passes, true},
                bodies_.places.data(),
                bodies_.velocities.data()};
    }

    /// Runs passes, the first over everything, until nothing is disturbed.
    template <typename Pass>
    void iterate(int most_passes, Pass solve) {
        std::ranges::fill(bodies_.changed_in, 0);
        for (int pass = 1; pass <= most_passes; ++pass) {
            solve(pass);
            if (std::ranges::find(bodies_.changed_in, pass) == bodies_.changed_in.end()) return;
        }
    }

    void solve_all_velocities() {
        aim_rebounds(constraints_, bodies_);
        accelerate();
        const b2SolverData data = joint_data();
        warm_start(constraints_, bodies_);
        for (b2Joint* joint : joints_) joint->InitVelocityConstraints(data);
        iterate(velocity_passes, [&](int pass) {
            for (b2Joint* joint : joints_) {
                const std::array ends{joint->m_bodyA->m_islandIndex, joint->m_bodyB->m_islandIndex};
                if (!bodies_.is_disturbed(ends[0], ends[1], pass)) continue;
                const std::array before{bodies_.velocities[ends[0]], bodies_.velocities[ends[1]]};
                joint->SolveVelocityConstraints(data);
                for (std::size_t i = 0; i < ends.size(); ++i) {
                    const b2Velocity& now = bodies_.velocities[ends[i]];
                    const b2Vec2 change = b2Abs(now.v - before[i].v);
                    if (change.x + change.y + std::abs(now.w - before[i].w) > settled_speed / 4)
                        bodies_.changed_in[ends[i]] = pass;
                }
            }
            solve_velocities(constraints_, bodies_, pass);
        });
    }

    /// The great impulses that hold a wedged body, from contacts and from debris that it crushes, no longer
    /// cancel once a corner slips, and would fling it. Then the sub-step is solved again without them.
    void solve_without_bursts() {
        constexpr float great_metres_per_s = 8;
        std::vector<ContactConstraint*> great;
        std::vector<int> strained;
        for (ContactConstraint& constraint : constraints_) {
            if (!constraint.is_active() || constraint.jolt() <= great_metres_per_s) continue;
            great.push_back(&constraint);
            strained.insert(strained.end(), {constraint.a(), constraint.b()});
        }
        for (const int number : awake_) {
            const b2Body& body = *members_[number].body;
            const float gain = (std::abs(body.m_force.x) + std::abs(body.m_force.y)) * body.m_invMass;
            if (gain * step_seconds > 4 * great_metres_per_s) strained.push_back(number);
        }
        if (strained.empty()) return solve_all_velocities();
        const std::vector<b2Velocity> before = bodies_.velocities;
        solve_all_velocities();
        std::erase_if(strained, [&](int number) {
            const auto speed = [&](const b2Velocity& of) {
                return of.v.Length() + std::abs(of.w) * members_[number].reach;
            };
            return speed(bodies_.velocities[number]) <= speed(before[number]) + great_metres_per_s;
        });
        if (strained.empty()) return;
        bodies_.velocities = before;
        for (ContactConstraint* constraint : great) constraint->forget_impulses();
        for (const int number : strained) {
            members_[number].body->m_force.SetZero();
            members_[number].body->m_torque = 0;
        }
        solve_all_velocities();
    }

    void solve_all_places() {
        const b2SolverData data = joint_data();
        iterate(position_passes, [&](int pass) {
            push_apart(constraints_, bodies_, pass);
            for (b2Joint* joint : joints_) {
                const std::array ends{joint->m_bodyA->m_islandIndex, joint->m_bodyB->m_islandIndex};
                if (!bodies_.is_disturbed(ends[0], ends[1], pass) || joint->SolvePositionConstraints(data))
                    continue;
                for (const int end : ends) {
                    if (members_[end].gives_way()) bodies_.changed_in[end] = pass;
                }
            }
        });
        if (!joints_.empty()) limit_leaps();
    }

    /// A joint that cannot be met, such as one on a very long arm, throws its bodies further in each pass.
    void limit_leaps() {
        const float longest = 2 * top_speed_px_per_s * one_px * seconds_;
        for (const int number : awake_) {
            if (!members_[number].gives_way()) continue;
            const BodyPath path = path_of(number, 0);
            const float excess = std::max((path.to.c - path.from.c).Length() / longest,
                                          std::abs(path.to.a - path.from.a) / (2 * b2_maxRotation));
            if (excess > 1) bodies_.places[number] = path.at(1 / excess);
            if (!std::isfinite(excess)) bodies_.places[number] = path.from;
        }
    }

    BodyPath path_of(int number, float reach) const {
        return {place_of_body(*members_[number].body), bodies_.places[number], reach};
    }

    /// Holding one body back may put it in another's way, so there are several passes. The last one against
    /// the ground only shortens paths, and so leaves nothing through it.
    void sweep_all(int passes, bool is_ground_only) {
        for (const int number : awake_) {
            members_[number].is_stopped = false;
            members_[number].swept_in = 0;
        }
        for (int pass = 1; pass <= passes && note_travels(); ++pass) {
            list_neighbours();
            bool has_moved = false;
            for (NearPair& pair : pairs_) {
                const Member& a = members_[pair.a];
                const Member& b = members_[pair.b];
                if ((is_ground_only && a.is_awake && b.is_awake) || a.travel + b.travel < sweep_creep ||
                    std::max(a.swept_in, b.swept_in) < pass - 1)
                    continue;
                const std::optional<float> gap = pair.changed_gap(bodies_.places);
                if (gap && *gap < -deepest_sweep)
                    has_moved |= sweep(pair, pass, is_ground_only && pass == passes);
            }
            if (!has_moved) return;
        }
    }

    /// Whether any body goes far enough to sink into another.
    bool note_travels() {
        float farthest = 0;
        for (const int number : awake_) {
            keep_covered(number);
            Member& member = members_[number];
            const auto [from, to, reach] = path_of(number, member.reach);
            member.travel =
                std::abs(to.c.x - from.c.x) + std::abs(to.c.y - from.c.y) + std::abs(to.a - from.a) * reach;
            farthest = std::max(farthest, member.travel);
        }
        return 2 * farthest >= sweep_creep;
    }

    /// Whether it held a body back.
    bool sweep(NearPair& pair, int pass, bool must_shorten) {
        if (pair.is_touching && !pair.contact->IsEnabled()) return false;
        const std::array paths{path_of(pair.a, pair.first.reach), path_of(pair.b, pair.second.reach)};
        const std::optional<Impact> impact =
            first_impact(*pair.first.proxy, paths[0], *pair.second.proxy, paths[1],
                         [&]() -> b2Contact& { return contact_of(pair); });
        if (!impact || (is_with_platform(*pair.contact) && !pair.is_touching &&
                        !platform_bears(*pair.contact, impact->gap, false)))
            return false;

        if (!members_[pair.a].gives_way() && !members_[pair.b].gives_way()) {
            wake_if_dynamic(*members_[pair.a].body);
            wake_if_dynamic(*members_[pair.b].body);
        }
        const bool is_a_still = !members_[pair.a].is_awake;
        // What touched already has had its speed solved, so to stop it would be to stop it in every sub-step.
        if ((!is_a_still && members_[pair.b].is_awake) || (pair.is_touching && !must_shorten)) {
            part(pair, paths, impact->sinking * impact->gap.axis, pass);
            return true;
        }
        const int number = is_a_still ? pair.b : pair.a;
        bodies_.places[number] = paths[is_a_still ? 1 : 0].at(impact->share);
        members_[number].is_stopped = true;
        members_[number].swept_in = pass;
        if (pair.is_touching) {
            bodies_.velocities[number].v *= impact->share;
            bodies_.velocities[number].w *= impact->share;
        }
        return true;
    }

    /// Moves two bodies apart. Most of that falls to the one that came on, unless it is far the heavier.
    void part(const NearPair& pair, const std::array<BodyPath, 2>& paths, b2Vec2 by, int pass) {
        const std::array numbers{pair.a, pair.b};
        const std::array ways{-by, by};
        std::array<float, 2> weights{};
        for (std::size_t i = 0; i < 2; ++i) {
            const Member& member = members_[numbers[i]];
            const float onset = -b2Dot(ways[i], paths[i].to.c - paths[i].from.c) / by.LengthSquared();
            weights[i] =
                member.body->m_invMass * std::clamp(onset, 0.02F, 1.0F) * (member.is_stopped ? 1e-6F : 1);
        }
        for (std::size_t i = 0; i < 2; ++i) {
            if (weights[i] == 0) continue;
            bodies_.places[numbers[i]].c += weights[i] / (weights[0] + weights[1]) * ways[i];
            members_[numbers[i]].swept_in = pass;
            members_[numbers[i]].is_stopped |= weights[1 - i] == 0;
        }
    }

    /// Gives Box2D the solver's places, velocities and impulses.
    void publish() {
        for (const int number : awake_) {
            b2Body& body = *members_[number].body;
            set_place(body, bodies_.places[number]);
            body.m_linearVelocity = bodies_.velocities[number].v;
            body.m_angularVelocity = bodies_.velocities[number].w;
        }
        pressing_.clear();
        for (const ContactConstraint& constraint : constraints_) {
            if (!constraint.is_active()) continue;
            constraint.store();
            pressing_.push_back(&constraint.contact());
        }
    }

    /// Lets other code change the bodies, and takes them back.
    void correct() {
        relieve_squeezed_bodies(pressing_);
        stiffen_welds(joints_);
        if (hooks_.after_substep) hooks_.after_substep(pressing_);
        for (const int number : awake_) {
            const b2Body& body = *members_[number].body;
            bodies_.places[number] = place_of_body(body);
            bodies_.velocities[number] = {body.m_linearVelocity, body.m_angularVelocity};
        }
    }

    void sleep_slow_islands() {
        std::vector<int> links(members_.size());
        std::iota(links.begin(), links.end(), 0);
        const auto root_of = [&](int number) {
            while (links[number] != number) number = links[number] = links[links[number]];
            return number;
        };
        // A kinematic body is asleep whenever it stands still, and otherwise keeps its load awake.
        for (const int number : awake_) {
            b2Body& body = *members_[number].body;
            const bool is_slow = is_dynamic(body) &&
                                 body.m_linearVelocity.Length() <= b2_linearSleepTolerance &&
                                 std::abs(body.m_angularVelocity) <= b2_angularSleepTolerance;
            body.m_sleepTime = is_slow ? body.m_sleepTime + step_seconds : b2_epsilon;
            if (!is_dynamic(body) && body.m_linearVelocity == b2Vec2(0, 0) && body.m_angularVelocity == 0)
                put_to_sleep(body);
        }
        const auto link = [&](const b2Body& a, const b2Body& b) {
            if (a.IsAwake() && b.IsAwake()) links[root_of(a.m_islandIndex)] = root_of(b.m_islandIndex);
        };
        for (const b2Contact* contact : pressing_)
            link(*contact->m_fixtureA->m_body, *contact->m_fixtureB->m_body);
        list_joints();
        for (const b2Joint* joint : joints_) link(*joint->m_bodyA, *joint->m_bodyB);

        std::vector<bool> is_restless(links.size());
        for (const int number : awake_) {
            if (members_[number].body->m_sleepTime < b2_timeToSleep) is_restless[root_of(number)] = true;
        }
        for (const int number : awake_) {
            if (!is_restless[root_of(number)]) put_to_sleep(*members_[number].body);
        }
    }

    b2World& physics_;
    b2ContactManager& manager_;
    BroadPhase broad_phase_;
    const StepHooks& hooks_;
    int steps_left_;
    /// Of a sub-step.
    float seconds_;

    /// Box2D's island flag marks the bodies that are listed, and its island index is a body's
    /// number.
    std::vector<Member> members_;
    SolverBodies bodies_;
    std::vector<int> awake_;
    /// How many of those have had their contacts and joints looked at.
    std::size_t listed_ = 0;
    std::vector<NearPair> pairs_;
    std::vector<ContactConstraint> constraints_;
    std::vector<b2Contact*> pressing_;
    std::vector<b2Joint*> joints_;
};

}  // namespace

void nudge(b2Body& body, b2Vec2 shift, float turn) {
    set_place(body, {body.GetWorldCenter() + shift, body.GetAngle() + turn});
}

void step_physics(b2World& physics, int substeps, const StepHooks& hooks) {
    Stepper(physics, substeps, hooks).run();
    physics.ClearForces();
}

void find_contacts(b2World& physics) {
    Stepper(physics, 1, {}).find_contacts();
}

bool was_disturbed(const b2Body& body) {
    // Box2D zeroes this when a body is woken or given a velocity, and a step never leaves it at zero.
    return body.m_sleepTime == 0;
}

void wake_quietly(b2Body& body) {
    if (body.IsAwake()) return;
    body.SetAwake(true);
    body.m_sleepTime = b2_epsilon;
}

void put_to_sleep(b2Body& body) {
    body.SetAwake(false);
    BroadPhase::put_back_in_tree(body);
}

}  // namespace rubble
