#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

#include "common/core/archive.h"
#include "common/world/bounds_index.h"
#include "common/world/limits.h"
#include "common/world/obstacle.h"
#include "server/sim/entities/entity.h"
#include "server/sim/physics/physics.h"

namespace rubble {

/// Queries visit kinds in this order. A marker is a prop that is not solid: it has a shape, but is no
/// obstacle.
enum class BodyKind : std::uint8_t { seesaw, prop, character, piece, marker };
inline constexpr std::size_t body_kind_count = 5;

class BodyKinds {
public:
    constexpr BodyKinds(std::initializer_list<BodyKind> kinds) {
        for (const BodyKind kind : kinds) bits_ |= 1U << static_cast<unsigned>(kind);
    }
    constexpr bool has(BodyKind kind) const { return (bits_ >> static_cast<unsigned>(kind) & 1U) != 0; }

private:
    unsigned bits_ = 0;
};

/// What stops a shot or a ray.
inline constexpr BodyKinds shootable_kinds{BodyKind::seesaw, BodyKind::prop, BodyKind::character,
                                           BodyKind::piece};
/// The solid bodies that Box2D knows.
inline constexpr BodyKinds rigid_kinds{BodyKind::seesaw, BodyKind::prop, BodyKind::piece};
/// What blasts throw and characters shove.
inline constexpr BodyKinds loose_kinds{BodyKind::prop, BodyKind::piece};

inline constexpr Rect everywhere = Rect{}.grown(4 * max_coordinate_px);

/// How long a body has been awake, near one place and left alone.
struct Lingering {
    Vec2 place;
    std::uint32_t steps = 0;
    /// How often it has gone on to another place, since anything last gave it a reason to.
    std::uint32_t departures = 0;

    /// How far that is beyond the ten seconds that are allowed.
    float overdue_s() const { return std::max(0.0F, static_cast<float>(steps) * step_seconds - 10); }
};

/// An entity's presence in space. A character has one while it lives.
struct Body {
    EntityId id = 0;
    BodyKind kind = BodyKind::prop;

    /// Its load on a kinematic seesaw.
    float weight = 0;
    /// A shot goes off on a target, and never bounces.
    bool is_target = false;
    /// Null for a character.
    b2Body* rigid = nullptr;
    /// A character in a seat is in nothing's way.
    bool is_mounted = false;
    Vec2 centre;
    /// Holds its shape and its centre.
    Rect bounds;
    /// Where it stood before the step in which it last moved.
    Frame last_frame;
    std::uint32_t moved_in_step = 0;
    /// When it was last made, let go or put somewhere, whatever was in its way.
    std::uint32_t put_in_step = 0;
    /// When a character last stood or hung on it, or 0.
    std::uint32_t burdened_in_step = 0;
    /// It has kept within a pixel of this frame since this step, or within more if it is overdue.
    Frame rest_frame;
    std::uint32_t rests_since_step = 0;
    Lingering lingering;
};

/// Where a body stood before a step in which it moved.
struct PastFrame {
    EntityId id = 0;
    Frame frame;
};

/// What characters lay on a body for one step, in Box2D's units.
struct Burden {
    EntityId id = 0;
    Vec2 force;
    float torque = 0;
};

/// The one table of a round's bodies. It makes and destroys their Box2D bodies, whose user data is the id.
class Bodies {
public:
    static constexpr std::uint32_t steps_per_review = ticks_per_second / 2;

    explicit Bodies(b2World& physics) : physics_(physics) {}

    b2World& physics() const { return physics_; }

    /// The parts must pass is_usable_part().
    b2Body* add_rigid(Body body, const BodyPlan& plan, const std::vector<Polygon>& parts);
    /// With no fixtures yet.
    b2Body* add_rigid(Body body, b2BodyDef definition);
    /// Adds a body that is only its bounds, or replaces it.
    void put(const Body& body);
    /// Sets where characters, shots and queries meet a rigid body.
    void place(EntityId id, Pose pose, const std::vector<Polygon>& local_parts);
    void place(EntityId id, Obstacle placed);
    void remove(EntityId id);
    /// Turns a prop that has been placed into a marker, or back.
    void set_solid(EntityId id, bool solid);

    /// Call it just before the bodies move. Only what is placed anew after that counts as moving.
    void begin_step() { ++step_; }
    bool is_moving(const Body& body) const { return body.moved_in_step == step_; }
    std::uint32_t steps_since_move(const Body& body) const { return step_ - body.moved_in_step; }
    void note_put(EntityId id);
    /// Until the next step begins.
    bool was_just_put(const Body& body) const { return body.put_in_step == step_; }
    std::uint32_t steps_at_rest(const Body& body) const { return step_ - body.rests_since_step; }
    void restart_rest(EntityId id);
    void set_lingering(EntityId id, Lingering lingering);
    /// True twice a second, for checks that are too dear for every step.
    bool is_review_step() const { return step_ % steps_per_review == 0; }

    /// Applies these in the next step, in place of the last. Only a change wakes a body, so one can sleep
    /// under a character that stands still.
    void set_burdens(std::vector<Burden> burdens);
    /// Since the last review or so. One who steps on and off may never be there at a review.
    bool was_burdened(const Body& body) const {
        return body.burdened_in_step != 0 && step_ - body.burdened_in_step <= steps_per_review;
    }

    /// For lag compensation. Call it once a step, after the bodies have moved. It keeps that many steps.
    void remember_moves(std::size_t steps);
    /// Where a rigid body stood before the last `steps` steps that were remembered.
    const Frame& frame_before(const Body& body, std::size_t steps) const;

    /// These give null for none. A pointer lasts until a body is added or removed.
    const Body* find(EntityId id) const;
    const Body* find(b2Body& rigid) const;
    /// Also null for a character.
    const Body* find_rigid(EntityId id) const;

    std::span<const Body> of_kind(BodyKind kind) const { return rows_[static_cast<std::size_t>(kind)]; }
    /// By rising id.
    Indexed<Obstacle> obstacles() const { return {obstacles_, &obstacle_index_}; }
    /// For a rigid body that has been placed, a marker too.
    const Obstacle& obstacle(EntityId id) const;

    /// The convex parts of a character or of a body that has been placed, in the world.
    std::vector<Polygon> parts(const Body& body) const;

    /// Visits the bodies whose bounds overlap an area, kind by kind and oldest first. `visit` must not add or
    /// remove any.
    template <typename Visitor>
    void query(Rect area, BodyKinds kinds, Visitor visit) const {
        for (std::size_t kind = 0; kind < rows_.size(); ++kind) {
            if (kinds.has(static_cast<BodyKind>(kind)))
                Indexed<Body>(rows_[kind], &indexes_[kind]).for_each_in(area, std::ref(visit));
        }
    }

    /// For a checkpoint. Loading takes a table that has all its rows already, and their shapes.
    void serialize(Archive& archive);

private:
    std::vector<Obstacle>& shapes_for(const Body& body) {
        return body.kind == BodyKind::marker ? marker_shapes_ : obstacles_;
    }

    void invalidate(BodyKind kind);

    b2World& physics_;
    std::array<std::vector<Body>, body_kind_count> rows_;
    std::vector<Obstacle> obstacles_;
    std::vector<Obstacle> marker_shapes_;
    std::array<BoundsIndex, body_kind_count> indexes_;
    BoundsIndex obstacle_index_;
    /// By rising id.
    std::vector<Burden> burdens_;
    std::uint32_t step_ = 1;
    /// For each remembered step, the newest first: the bodies that moved in it, by rising id.
    std::vector<std::vector<PastFrame>> past_frames_;
};

}  // namespace rubble
