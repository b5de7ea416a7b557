#include "server/sim/physics/contact_solver.h"

#include <cmath>

namespace rubble {

void ContactConstraint::prepare(const b2WorldManifold& touch, const b2Position& at_a,
                                const b2Position& at_b) {
    const b2Manifold& manifold = *contact_->GetManifold();
    const auto compliance = [&](float levers_a, float levers_b) {
        return of_a_.linear + of_b_.linear + of_a_.angular * levers_a + of_b_.angular * levers_b;
    };
    points_ = manifold.pointCount;
    normal_ = touch.normal;
    friction_ = contact_->GetFriction();
    for (int i = 0; i < 2; ++i) {
        const int point = std::min(i, points_ - 1);
        lever_a_[i] = b2Cross(touch.points[point] - at_a.c, normal_);
        lever_b_[i] = b2Cross(touch.points[point] - at_b.c, normal_);
        compliance_[i] = compliance(lever_a_[i] * lever_a_[i], lever_b_[i] * lever_b_[i]);
        mass_[i] = 1 / compliance_[i];
        impulse_[i] = i < points_ ? manifold.points[i].normalImpulse : 0;
        offset_[i] = touch.separations[point] - b2Dot(normal_, at_b.c - at_a.c) - at_b.a * lever_b_[i] +
                     at_a.a * lever_a_[i];
    }
    coupling_ = compliance(lever_a_[0] * lever_a_[1], lever_b_[0] * lever_b_[1]);
    const float determinant = compliance_[0] * compliance_[1] - coupling_ * coupling_;
    inverse_determinant_ = determinant > 1e-3F * compliance_[0] * compliance_[1] ? 1 / determinant : 0;

    const b2Vec2 middle = 0.5F * (touch.points[0] + touch.points[points_ - 1]);
    friction_lever_a_ = -b2Dot(middle - at_a.c, normal_);
    friction_lever_b_ = -b2Dot(middle - at_b.c, normal_);
    friction_mass_ =
        1 / compliance(friction_lever_a_ * friction_lever_a_, friction_lever_b_ * friction_lever_b_);
    friction_impulse_ =
        manifold.points[0].tangentImpulse + (points_ > 1 ? manifold.points[1].tangentImpulse : 0);
}

void ContactConstraint::store() const {
    const float total = impulse_[0] + impulse_[1];
    for (int i = 0; i < points_; ++i) {
        b2ManifoldPoint& point = contact_->GetManifold()->points[i];
        point.normalImpulse = points_ == 1 ? total : impulse_[i];
        point.tangentImpulse = total > 0 ? friction_impulse_ * point.normalImpulse / total : 0;
    }
}

void ContactConstraint::forget_impulses() {
    impulse_ = {};
    friction_impulse_ = 0;
}

inline void ContactConstraint::aim_rebound(const SolverBodies& bodies) {
    const float bounce = contact_->GetRestitution();
    if (bounce == 0) return;
    const b2Velocity& a = bodies.velocities[a_];
    const b2Velocity& b = bodies.velocities[b_];
    for (int i = 0; i < 2; ++i) {
        const float parting = b2Dot(normal_, b.v - a.v) + b.w * lever_b_[i] - a.w * lever_a_[i];
        rebound_[i] = parting < -contact_->GetRestitutionThreshold() ? -bounce * parting : 0;
    }
}

[[gnu::always_inline]] inline ContactConstraint::Two ContactConstraint::impulses_to_cancel(
    Two closing) const {
    const Two both{(coupling_ * closing[1] - compliance_[1] * closing[0]) * inverse_determinant_,
                   (coupling_ * closing[0] - compliance_[0] * closing[1]) * inverse_determinant_};
    if (both[0] > 0 && both[1] > 0) return both;
    // Then one point bears it all: the one that takes more energy.
    const Two alone{std::max(0.0F, -closing[0] * mass_[0]), std::max(0.0F, -closing[1] * mass_[1])};
    return alone[0] * closing[0] <= alone[1] * closing[1] ? Two{alone[0], 0} : Two{0, alone[1]};
}

[[gnu::always_inline]] inline void ContactConstraint::apply(SolverBodies& bodies, Two normal,
                                                            float friction) const {
    b2Velocity& a = bodies.velocities[a_];
    b2Velocity& b = bodies.velocities[b_];
    const b2Vec2 impulse = (normal[0] + normal[1]) * normal_ + friction * b2Cross(normal_, 1.0F);
    a.v -= of_a_.linear * impulse;
    a.w -= of_a_.angular * (normal[0] * lever_a_[0] + normal[1] * lever_a_[1] + friction * friction_lever_a_);
    b.v += of_b_.linear * impulse;
    b.w += of_b_.angular * (normal[0] * lever_b_[0] + normal[1] * lever_b_[1] + friction * friction_lever_b_);
}

inline void ContactConstraint::warm_start(SolverBodies& bodies) const {
    apply(bodies, impulse_, friction_impulse_);
}

[[gnu::always_inline]] inline void ContactConstraint::solve_velocities(SolverBodies& bodies, int pass) {
    const b2Velocity a = bodies.velocities[a_];
    const b2Velocity b = bodies.velocities[b_];
    // Friction comes first, so that not sinking in has the last word.
    const float sliding = b2Cross(b.v - a.v, normal_) + b.w * friction_lever_b_ - a.w * friction_lever_a_;
    const float grip = friction_ * (impulse_[0] + impulse_[1]);
    const float friction = std::min(std::max(friction_impulse_ - friction_mass_ * sliding, -grip), grip);
    const float more_friction = friction - friction_impulse_;
    const float spin_a = a.w - of_a_.angular * friction_lever_a_ * more_friction;
    const float spin_b = b.w + of_b_.angular * friction_lever_b_ * more_friction;

    // The speeds that the points would have without this contact's impulses.
    const float parting = b2Dot(normal_, b.v - a.v);
    Two closing{};
    for (int i = 0; i < 2; ++i) {
        closing[i] = parting + spin_b * lever_b_[i] - spin_a * lever_a_[i] - rebound_[i] -
                     (compliance_[i] * impulse_[i] + coupling_ * impulse_[1 - i]);
    }
    const Two impulse = impulses_to_cancel(closing);
    const Two more{impulse[0] - impulse_[0], impulse[1] - impulse_[1]};
    impulse_ = impulse;
    friction_impulse_ = friction;
    apply(bodies, more, more_friction);

    const float change = std::abs(more[0]) + std::abs(more[1]) + std::abs(more_friction);
    if (change * of_a_.linear > settled_speed) bodies.changed_in[a_] = pass;
    if (change * of_b_.linear > settled_speed) bodies.changed_in[b_] = pass;
}

[[gnu::always_inline]] inline void ContactConstraint::push_apart(SolverBodies& bodies, int pass) const {
    // In metres: a pixel. More would throw bodies that were made inside each other.
    constexpr float longest_push = 1.0F / 32;
    // Shapes rest a little way in each other, so that their contact lasts.
    constexpr float resting_overlap = 0.75F * b2_linearSlop;
    constexpr float deep = 2 * b2_linearSlop;
    b2Position& a = bodies.places[a_];
    b2Position& b = bodies.places[b_];
    const float apart = b2Dot(normal_, b.c - a.c) + resting_overlap;
    const Two error{offset_[0] + apart + b.a * lever_b_[0] - a.a * lever_a_[0],
                    offset_[1] + apart + b.a * lever_b_[1] - a.a * lever_a_[1]};
    const float worst = std::min(error[0], error[1]);
    if (worst > -b2_linearSlop / 50) return;
    // What cannot give way pushes harder, so that a load does not press anything through the ground.
    const bool is_firm = worst < -deep && (of_a_.linear == 0 || of_b_.linear == 0);
    const float share = std::min(is_firm ? b2_toiBaumgarte : b2_baumgarte, longest_push / -worst);
    const Two push = impulses_to_cancel({share * error[0], share * error[1]});
    const b2Vec2 total = (push[0] + push[1]) * normal_;
    a.c -= of_a_.linear * total;
    a.a -= of_a_.angular * (push[0] * lever_a_[0] + push[1] * lever_a_[1]);
    b.c += of_b_.linear * total;
    b.a += of_b_.angular * (push[0] * lever_b_[0] + push[1] * lever_b_[1]);
    if (worst > -deep) return;
    if (of_a_.linear > 0) bodies.changed_in[a_] = pass;
    if (of_b_.linear > 0) bodies.changed_in[b_] = pass;
}

void aim_rebounds(std::vector<ContactConstraint>& constraints, const SolverBodies& bodies) {
    for (ContactConstraint& constraint : constraints) {
        if (constraint.is_active()) constraint.aim_rebound(bodies);
    }
}

void warm_start(const std::vector<ContactConstraint>& constraints, SolverBodies& bodies) {
    for (const ContactConstraint& constraint : constraints) {
        if (constraint.is_active()) constraint.warm_start(bodies);
    }
}

void solve_velocities(std::vector<ContactConstraint>& constraints, SolverBodies& bodies, int pass) {
    for (ContactConstraint& constraint : constraints) {
        if (constraint.is_active() && bodies.is_disturbed(constraint.a(), constraint.b(), pass))
            constraint.solve_velocities(bodies, pass);
    }
}

void push_apart(const std::vector<ContactConstraint>& constraints, SolverBodies& bodies, int pass) {
    for (const ContactConstraint& constraint : constraints) {
        if (constraint.is_active() && bodies.is_disturbed(constraint.a(), constraint.b(), pass))
            constraint.push_apart(bodies, pass);
    }
}

}  // namespace rubble
