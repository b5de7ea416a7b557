#pragma once

#include <span>
#include <vector>

#include "server/pile/environment.h"
#include "server/sim/entities/bodies.h"

namespace rubble {

/// Box2D's bodies as the pile sees them, for one tick. Any with a fixture that collides with blocks counts.
class PileBodies {
public:
    PileBodies(const Bodies& table, int substeps);

    std::span<const pile::CoupledBody> bodies() const { return bodies_; }
    std::vector<Polygon> parts_of(std::size_t body) const;
    std::vector<pile::Support> supports_of(std::size_t body) const;

    /// Before Box2D's step.
    void apply(std::span<const pile::Reaction> reactions) const;

private:
    pile::CoupledBody describe(b2Body& rigid, Rect bounds) const;
    std::optional<std::size_t> place_of(b2Body& rigid) const;

    /// Box2D's impulses are those of its last substep.
    float substeps_;
    std::vector<b2Body*> rigids_;
    std::vector<pile::CoupledBody> bodies_;
};

}  // namespace rubble
