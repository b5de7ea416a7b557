#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <box2d/box2d.h>

// Sequential impulses with warm starting (Catto, 2005), and then a push that parts what overlaps without
// giving it speed. The two points of a contact are solved together, exactly, which is what lets a tower
// stand.
//
// A constraint is solved again only while one of its bodies is still changing. So what rests, or falls
// freely, costs one pass, and the work goes to where things collide.
namespace rubble {

/// The bodies of one tick, by their numbers. Box2D's joints read the first two lists.
struct SolverBodies {
    std::vector<b2Position> places;
    std::vector<b2Velocity> velocities;
    /// The last pass in which each changed enough to disturb its neighbours.
    std::vector<int> changed_in;

    bool is_disturbed(int a, int b, int pass) const {
        return std::max(changed_in[a], changed_in[b]) >= pass - 1;
    }
};

/// In m/s. A smaller change of speed disturbs nothing.
inline constexpr float settled_speed = 2e-4F;

/// How a body takes an impulse. Both are 0 if it does not give way.
struct InverseMass {
    float linear = 0;
    float angular = 0;
};

/// Keeps two shapes that touch from sinking into each other. It holds while they hardly move against each
/// other.
class ContactConstraint {
public:
    ContactConstraint(b2Contact& contact, int a, int b, InverseMass of_a, InverseMass of_b)
        : contact_(&contact), a_(a), b_(b), of_a_(of_a), of_b_(of_b) {}

    b2Contact& contact() const { return *contact_; }
    int a() const { return a_; }
    int b() const { return b_; }
    bool is_active() const { return points_ > 0; }

    /// Takes its points and impulses from the contact's manifold, where the bodies now are.
    void prepare(const b2WorldManifold& touch, const b2Position& at_a, const b2Position& at_b);
    void release() { points_ = 0; }
    /// Puts its impulses back in the manifold.
    void store() const;
    /// In m/s: what its impulses alone would do to the lighter body.
    float jolt() const { return (impulse_[0] + impulse_[1]) * std::max(of_a_.linear, of_b_.linear); }
    void forget_impulses();

    void aim_rebound(const SolverBodies& bodies);
    void warm_start(SolverBodies& bodies) const;
    void solve_velocities(SolverBodies& bodies, int pass);
    void push_apart(SolverBodies& bodies, int pass) const;

private:
    using Two = std::array<float, 2>;

    /// The least impulses, none negative, that leave neither of these negative.
    Two impulses_to_cancel(Two closing) const;
    void apply(SolverBodies& bodies, Two normal, float friction) const;

    b2Contact* contact_;
    int a_;
    int b_;
    InverseMass of_a_;
    InverseMass of_b_;
    int points_ = 0;
    /// From a to b.
    b2Vec2 normal_{0, 0};
    /// The levers of each point's normal about each body's centre. A lone point is there twice.
    Two lever_a_{};
    Two lever_b_{};
    /// Both points lie along the tangent, so one friction impulse serves them.
    float friction_lever_a_ = 0;
    float friction_lever_b_ = 0;
    float friction_mass_ = 0;
    float friction_ = 0;
    /// How an impulse at each point changes its own speed, and the other's.
    Two compliance_{};
    float coupling_ = 0;
    Two mass_{};
    /// 0 if the points are too near to be told apart.
    float inverse_determinant_ = 0;
    Two impulse_{};
    float friction_impulse_ = 0;
    Two rebound_{};
    /// Each point's separation is this, plus what the bodies' places give along the normal and the levers.
    Two offset_{};
};

/// Notes how fast bodies are to part again. Call it before a step's gravity, which would add to each bounce.
void aim_rebounds(std::vector<ContactConstraint>& constraints, const SolverBodies& bodies);
void warm_start(const std::vector<ContactConstraint>& constraints, SolverBodies& bodies);
/// One pass over those that are disturbed.
void solve_velocities(std::vector<ContactConstraint>& constraints, SolverBodies& bodies, int pass);
void push_apart(const std::vector<ContactConstraint>& constraints, SolverBodies& bodies, int pass);

}  // namespace rubble
